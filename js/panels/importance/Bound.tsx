import { useRef, useState } from "preact/hooks";
import { formatNumber } from "../../format";
import { Button, NumberField, Select, Slider, TextField } from "../../ui";
import { rowsName } from "../common";
import type { Props } from "./types";

const MODES = [
  { value: "lowest", label: "ε above the lowest loss" },
  { value: "model", label: "ε above model…" },
  { value: "absolute", label: "Loss at most" },
] as const;

const SMOOTH_STEPS = 200;

/** The bound on loss. Where a loss counts rows it moves by whole rows, since no loss lies in between. */
export function Bound({ data, params, setParams, act, live }: Props) {
  const { bound: mode, reference } = params;
  const [wanted, setWanted] = useState<number | null>(null);
  const next = useRef<number | null>(null);
  const [least, most] = data.errors;
  const base = mode === "absolute" ? 0 : data.referenceErrors;
  const { total } = data;
  const smooth = !data.wholeErrors;
  const inRows = (loss: number) => (smooth ? loss * total : Math.floor(loss * total + 1e-6));
  const min = Math.max(least, base);
  const max = Math.max(most, min);
  const errors = wanted ?? (data.bound === null ? max : inRows(data.bound));
  // The slider counts steps from its left end.
  const steps = smooth ? SMOOTH_STEPS : max - min;
  const step = (max - min) / steps || 1;
  const value = Number(((errors - base) / total).toPrecision(4));

  /** One request at a time; of those made meanwhile, only the last is sent. */
  async function narrow(to: number) {
    const busy = next.current !== null;
    next.current = to;
    setWanted(to);
    if (busy) return;
    for (let sent = null; sent !== next.current; ) {
      sent = next.current;
      await act("narrow", { errors: sent >= most ? null : sent });
    }
    next.current = null;
    setWanted(null);
  }

  const name = mode === "absolute" ? "Greatest loss" : "ε";
  return (
    <div class="vw-row vw-bound">
      <Select
        label="Bound"
        value={mode}
        options={MODES}
        disabled={!live}
        onChange={(chosen) => {
          setParams({ bound: chosen });
          if (chosen === "lowest" && reference !== null) act("refer", { index: null });
        }}
      />
      {mode === "model" && (
        <TextField
          label="Reference model"
          placeholder="index"
          value={reference ?? ""}
          disabled={!live}
          onChange={(text) => act("refer", { index: text.trim() || null })}
        />
      )}
      {mode === "model" && reference !== null && reference in data.modelNames && (
        <span class="vw-model-name">{data.modelNames[reference]}</span>
      )}
      <Slider
        label={name}
        min={0}
        max={steps}
        value={(errors - min) / step}
        text={formatNumber(value)}
        disabled={!live || min === max}
        onChange={(taken) => narrow(taken < steps ? min + taken * step : max)}
      />
      <NumberField
        label={`${name}, typed`}
        value={data.bound === null && wanted === null ? null : value}
        placeholder={data.otherBound ? "see below" : "no bound"}
        disabled={!live}
        onChange={(typed) => narrow(typed === null ? most : base + inRows(typed))}
      />
    </div>
  );
}

/** The box above is for the tab's rows. A bound that was set on the other rows is still a filter. */
export function OtherBound({ data: { about, otherBound }, act, live }: Props) {
  if (!otherBound) return null;
  return (
    <p class="vw-note">
      The {rowsName(otherBound.data)} loss is still bounded, at {formatNumber(otherBound.bound)}. The box
      above is for the {rowsName(about.data)} loss.{" "}
      <Button
        kind="link"
        disabled={!live}
        onClick={() => act("narrow", { data: otherBound.data, errors: null })}
      >
        Lift that bound
      </Button>
    </p>
  );
}
