import { useRef, useState } from "preact/hooks";
import { formatNumber } from "../../format";
import { Button, NumberField, Select, Slider, TextField } from "../../ui";
import { ROWS } from "../common";
import type { Props } from "./types";

export interface BoundData {
  rows: number;
  /** The fewest and most rows that a held model gets wrong. */
  errors: [number, number];
  referenceErrors: number;
  /** The top of the widget's filter on the loss. */
  bound: number | null;
  /** The same for the rows that the tab is not showing. */
  otherBound: { data: keyof typeof ROWS; bound: number } | null;
}

export type Mode = "lowest" | "model" | "absolute";

const MODES = [
  { value: "lowest", label: "ε above the lowest loss" },
  { value: "model", label: "ε above model…" },
  { value: "absolute", label: "Loss at most" },
] as const;

/** The bound on loss. It moves by whole rows, since no loss lies in between. */
export function Bound({ data, params, setParams, act, live }: Props) {
  const { bound: mode, reference } = params;
  const [wanted, setWanted] = useState<number | null>(null);
  const next = useRef<number | null>(null);
  const [least, most] = data.errors;
  const base = mode === "absolute" ? 0 : data.referenceErrors;
  const inRows = (loss: number) => Math.floor(loss * data.rows + 1e-6);
  const min = Math.max(least, base);
  const max = Math.max(most, min);
  const errors = wanted ?? (data.bound === null ? max : inRows(data.bound));
  const value = Number(((errors - base) / data.rows).toPrecision(4));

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
        {...{ min, max }}
        value={errors}
        text={formatNumber(value)}
        disabled={!live || min === max}
        onChange={narrow}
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
export function OtherBound({ data: { data, otherBound }, act, live }: Props) {
  if (!otherBound) return null;
  return (
    <p class="vw-note">
      The {ROWS[otherBound.data]} loss is still bounded, at {formatNumber(otherBound.bound)}. The box above is
      for the {ROWS[data]} loss.{" "}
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
