import { useStore } from "../store";
import { Button } from "../ui";

/** One sentence on what the models predict and how good they are, and what to do next. */
export function Headline() {
  const store = useStore();
  const [source, advice, live] = [store.source.value, store.advice.value, store.live.value];
  if (!source?.headline) return null;
  const { subject, target, rows } = source.headline;
  return (
    <div class="vw-headline" role="group" aria-label="About the set">
      <p>
        {subject} <strong>{target}</strong>
        {rows && ` (${rows})`}.{" "}
        {advice?.standing && (
          <span
            class="vw-standing"
            title="By the score that the recommended model should have on new rows, and its 95% interval"
          >
            {advice.standing.who} <strong>{advice.standing.verdict}</strong>
            {advice.standing.remark && ` (${advice.standing.remark})`}.{" "}
          </span>
        )}
        {live && (
          <span class="vw-muted vw-hint" data-done={Boolean(store.counts.value?.selected)}>
            Drag to select some.{" "}
          </span>
        )}
        {live && source.lacksReferences && (
          <Button
            kind="link"
            title="Fit a constant, a linear model and boosting to the training rows, and mark them on the plot"
            onClick={() => store.ask({ type: "references" })}
          >
            Add references
          </Button>
        )}
        {live && advice?.deferred && !source.lacksReferences && (
          <Button kind="link" onClick={() => store.ask({ type: "estimate" })}>
            Measure against the references
          </Button>
        )}
      </p>
      {advice?.caution && (
        <p class="vw-set-notes" role="status">
          {advice.caution}
        </p>
      )}
    </div>
  );
}
