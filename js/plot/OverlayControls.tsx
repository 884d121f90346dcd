/** The row above the plot: the Pareto front's controls, and a chip for each guide on show. */

import { plural } from "../format";
import { useStore } from "../store";
import { Button, Checkbox, Segmented } from "../ui";

const WAYS = [
  { value: "lower", label: "Lower" },
  { value: "higher", label: "Higher" },
] as const;

export function OverlayControls() {
  const store = useStore();
  const { x, y, show_pareto, better, guides } = store.traits.value;
  const off = !store.live.value;
  const front = store.overlay.value?.front;
  const axes = store.source.value?.columns.filter(({ name }) => name === x || name === y) ?? [];
  const text = axes.some((axis) => axis.text);
  const select = () =>
    store.ask({ type: "brush", shape: "pareto", points: [], axes: [x, y], combine: "replace" });
  return (
    <div class="vw-row vw-overlays">
      <Checkbox
        label="Pareto front"
        value={show_pareto}
        disabled={off && !front}
        onChange={(on) => store.set({ show_pareto: on })}
      />
      {show_pareto && text && <span class="vw-muted">needs numbers on both axes</span>}
      {show_pareto && front && front.models > 0 && (
        <Button kind="link" label="Select the Pareto front" disabled={off} onClick={select}>
          Select its {plural(front.models, "model")}
        </Button>
      )}
      {axes
        .filter((axis) => show_pareto && !text && (axis.better === null || Object.hasOwn(better, axis.name)))
        .map(({ name, title }) => (
          <span key={name} class="vw-direction">
            <span class="vw-muted vw-clip">Better {title} is</span>
            <Segmented
              label={`Better ${name}`}
              options={WAYS}
              value={better[name]}
              disabled={off}
              onChange={(way) => store.set({ better: { ...better, [name]: way } })}
            />
          </span>
        ))}
      {guides.map(
        (guide, i) =>
          [x, y].includes(guide.column) && (
            <button
              key={i}
              type="button"
              class="vw-chip"
              aria-label={`Dismiss the guide ${guide.label}`}
              title={`Dismiss the guide ${guide.label}`}
              onClick={() => store.set({ guides: guides.toSpliced(i, 1) })}
            >
              <span class="vw-clip">{guide.label}</span>×
            </button>
          ),
      )}
    </div>
  );
}
