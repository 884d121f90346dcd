import { sum } from "d3-array";
import { useId, useState } from "preact/hooks";
import { classColor } from "../../colors";
import { formatAmount, formatCount, formatRange, formatShare, listed, plural } from "../../format";
import { useStore } from "../../store";
import { Button, NumberField, Select, TextField } from "../../ui";
import { Histogram, SelectCell } from "../common";
import type { Props } from "./Disagreement";
import type { Case as Asked, CaseData, Colored, Field, Range } from "./messages";

const same = (a: Asked, b: Asked) =>
  JSON.stringify([a.row, a.profile]) === JSON.stringify([b.row, b.profile]);

/** The case on the screen. One that Python refuses stays there, so that nothing acts on the one before. */
export function useAsked({ data, params, setParams, act }: Props) {
  const [draft, setDraft] = useState<Asked | null>(null);
  const { row, profile } = draft ?? params;
  const accepted = data.found?.case?.asked;
  if (draft && accepted && same(draft, accepted) && same(draft, params)) setDraft(null);
  return {
    asked: { row, profile },
    refused: draft !== null && !same(draft, params),
    ask(changes: Partial<Asked>) {
      const next = { row, profile, ...changes };
      setDraft(next);
      setParams(next);
    },
    /** Run an action that opens a profile. */
    open(action: "edit" | "reopen", args?: { number: number }) {
      setDraft(null);
      act(action, args);
    },
  };
}

interface CaseProps {
  tab: Props;
  asking: ReturnType<typeof useAsked>;
  fields: Field[] | null;
  colored: Colored | null;
  found: CaseData | null;
}

/** One row or typed profile, and what the models predict for it. */
export function Case({ tab, asking: { asked, refused, ask, open }, fields, colored, found }: CaseProps) {
  const { live } = tab;
  const { row, profile } = asked;
  const number = found && same(found.asked, asked) ? found.number : null;
  return (
    <section class="vw-box" aria-label="One case">
      <div class="vw-row">
        <strong>{profile ? `Profile ${number ?? ""}` : "Row"}</strong>
        {!profile && (
          <NumberField
            label="Row"
            placeholder="position"
            value={row}
            disabled={!live}
            onChange={(typed) => ask({ row: typed })}
          />
        )}
        <span class="vw-grow" />
        {profile ? (
          <Button
            kind="icon"
            label="Close the profile"
            disabled={!live}
            onClick={() => ask({ profile: null })}
          >
            ×
          </Button>
        ) : (
          <Button disabled={!live || refused} onClick={() => open("edit")}>
            {row === null ? "Type a profile" : "Edit as a profile"}
          </Button>
        )}
      </div>
      {profile && fields && (
        <div class="vw-profile">
          {fields.map((field) => (
            <Value
              key={field.name}
              {...{ field, live }}
              value={profile[field.name] ?? ""}
              onChange={(text) => ask({ profile: { ...profile, [field.name]: text } })}
            />
          ))}
        </div>
      )}
      {refused ? (
        <p class="vw-muted">Correct the {profile ? "profile" : "row"} to see what the models predict.</p>
      ) : found ? (
        <Predictions {...{ tab, found, asked }} />
      ) : (
        <p class="vw-muted">Pick a row, or type a profile, to see what the models predict for it.</p>
      )}
      {colored && (
        <p class="vw-note" role="status">
          The plot is coloured by profile {colored.number}
          {colored.differs.length > 0 &&
            `, not this one. There, ${listed(
              colored.differs.map(([name, value]) => `${name} is ${value || "missing"}`),
              4,
            )}`}
          .{" "}
          <Button kind="link" disabled={!live} onClick={() => open("reopen", { number: colored.number })}>
            Show that profile
          </Button>
        </p>
      )}
    </section>
  );
}

/** A menu where it can list every known value, and otherwise a box to type in. */
function Value(props: { field: Field; value: string; live: boolean; onChange(text: string): void }) {
  const {
    field: { name, options, complete },
    value,
    live,
    onChange,
  } = props;
  const id = useId();
  const shared = { label: name, value, disabled: !live, onChange };
  return (
    <div title={name}>
      <span class="vw-clip vw-muted">{name}</span>
      {options && complete ? (
        <Select
          {...shared}
          options={[...new Set([...options, ""])].map((each) => ({
            value: each,
            label: each || "(missing)",
          }))}
        />
      ) : (
        <TextField {...shared} list={options ? id : undefined} placeholder="missing" />
      )}
      {options && !complete && (
        <datalist id={id}>
          {options.map((option) => (
            <option key={option} value={option} />
          ))}
        </datalist>
      )}
    </div>
  );
}

function RangeRows({ min, mean, max }: Range) {
  return Object.entries({ Least: min, Mean: mean, Greatest: max }).map(([name, value]) => (
    <tr key={name}>
      <th scope="row">{name} prediction</th>
      <td data-number>{formatAmount(value, max - min)}</td>
    </tr>
  ));
}

function Predictions({ tab, found, asked }: { tab: Props; found: CaseData; asked: Asked }) {
  const { data, act, live } = tab;
  const { votes, range, scores } = found;
  const [total, color] = [data.about.count, useStore().traits.value.color];
  const refused = total - sum(votes);
  return (
    <>
      <table class="vw-table vw-predictions" aria-label="Predictions">
        <tbody>
          {range && <RangeRows {...range} />}
          {data.classes.map((label, i) => (
            <tr key={label}>
              <th scope="row">
                predict {label}
                <span class="vw-votes">
                  <span style={{ width: `${(100 * votes[i]) / total}%`, background: classColor(i) }} />
                </span>
              </th>
              <td data-number>{formatCount(votes[i])}</td>
              <td data-number class="vw-muted">
                {formatShare(votes[i], total)}
              </td>
              <SelectCell
                live={live}
                that={`predict ${label}`}
                count={votes[i]}
                onSelect={() => tab.act("select_class", { label: i, ...asked })}
              />
            </tr>
          ))}
        </tbody>
      </table>
      {refused > 0 && <p class="vw-muted">{plural(refused, "model")} cannot predict with a value missing.</p>}
      {range && scores && range.min < range.max && (
        <div>
          <div
            class="vw-scores"
            role="img"
            aria-label="How the predictions are spread from the least to the greatest"
          >
            <Histogram counts={scores.counts} from={0} to={1} />
          </div>
          <div class="vw-scores-axis vw-note" aria-hidden="true">
            {[range.min, range.max].map((end) => (
              <span key={end}>{formatAmount(end, range.max - range.min)}</span>
            ))}
          </div>
        </div>
      )}
      {!range && scores && (
        <div>
          Score for {data.classes[scores.label]}: <strong>{formatRange(scores.min, scores.max, 3)}</strong>
          {scores.models < total && (
            <span class="vw-muted"> from the {formatCount(scores.models)} that give one</span>
          )}
          <div class="vw-scores" role="img" aria-label="How the scores are spread from 0 to 1">
            <Histogram counts={scores.counts} from={0} to={1} />
          </div>
          <div class="vw-scores-axis vw-note" aria-hidden="true">
            <span>0</span>
            <span>0.5</span>
            <span>1</span>
          </div>
        </div>
      )}
      {found.scoresUpTo && (
        <p class="vw-muted">
          Select at most {found.scoresUpTo} models to see{" "}
          {range ? "how their predictions are spread" : "their scores"}.
        </p>
      )}
      <div>
        <Button pressed={color === found.column} disabled={!live} onClick={() => act("color", asked)}>
          Colour by this prediction
        </Button>
      </div>
    </>
  );
}
