/** Small controls. `label` is the accessible name; only Checkbox shows it. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Control<T> {
  label: string;
  value: T;
  onChange(value: T): void;
  disabled?: boolean;
}

interface Choices<T> extends Control<T> {
  options: readonly { value: T; label: string }[];
}

/** Whether a click is the second or a later one of a double click. */
export const repeats = (click: MouseEvent) => click.detail > 1;

export function Button(props: {
  children: ComponentChildren;
  onClick(event: MouseEvent): void;
  kind?: "button" | "link" | "icon";
  label?: string;
  title?: string;
  pressed?: boolean;
  /** The one step that its surroundings lead up to. */
  primary?: boolean;
  disabled?: boolean;
  /** For a button whose click moves another under the pointer: a double click counts once. */
  once?: boolean;
  onPointerDown?(): void;
}) {
  return (
    <button
      type="button"
      class={`vw-${props.kind ?? "button"}`}
      aria-label={props.label}
      aria-pressed={props.pressed}
      data-primary={props.primary}
      title={props.title ?? props.label}
      disabled={props.disabled}
      onPointerDown={props.onPointerDown}
      onClick={(event) => (props.once && repeats(event)) || props.onClick(event)}
    >
      {props.children}
    </button>
  );
}

export function Segmented<T>({ label, value, options, onChange, disabled }: Choices<T>) {
  return (
    <div class="vw-segmented" role="group" aria-label={label}>
      {options.map((each) => (
        <Button
          key={each.label}
          pressed={each.value === value}
          disabled={disabled}
          onClick={() => onChange(each.value)}
        >
          {each.label}
        </Button>
      ))}
    </div>
  );
}

export function Select<T>({ label, value, options, onChange, disabled }: Choices<T>) {
  return (
    <select
      class="vw-field vw-select"
      aria-label={label}
      disabled={disabled}
      value={options.findIndex((each) => each.value === value)}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex].value)}
    >
      {options.map((each, i) => (
        <option key={each.label} value={i}>
          {each.label}
        </option>
      ))}
    </select>
  );
}

/** `onChange` fires all through a drag; requests to Python merge while they wait. A `bare` one shows no text. */
export function Slider(
  props: Control<number> & { min: number; max: number; step?: number; text?: string; bare?: boolean },
) {
  const { label, value, min, max, step = 1, text = String(value) } = props;
  // Held while dragging, so that a value rounded by the caller does not pull the thumb about.
  const [held, setHeld] = useState<number | null>(null);
  const shown = held ?? value;
  return (
    <span class="vw-slider">
      <input
        type="range"
        aria-label={label}
        aria-valuetext={text}
        {...{ min, max, step }}
        value={shown}
        disabled={props.disabled}
        style={{ "--vw-filled": `${max > min ? (100 * (shown - min)) / (max - min) : 100}%` }}
        onInput={(event) => {
          setHeld(event.currentTarget.valueAsNumber);
          props.onChange(event.currentTarget.valueAsNumber);
        }}
        onChange={() => setHeld(null)}
      />
      {!props.bare && <span aria-hidden="true">{text}</span>}
    </span>
  );
}

export function Checkbox({ label, value, onChange, disabled }: Control<boolean>) {
  return (
    <label class="vw-checkbox">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(e) => onChange(e.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/** A number, committed on Enter or on leaving. Empty is null. */
export function NumberField(props: Control<number | null> & { placeholder?: string }) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      class="vw-field vw-number"
      type="number"
      step="any"
      aria-label={props.label}
      placeholder={props.placeholder?.replaceAll("−", "-")}
      disabled={props.disabled}
      value={typed ?? props.value ?? ""}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={({ currentTarget: field }) => {
        setTyped(null);
        if (!field.validity.badInput) props.onChange(field.value === "" ? null : field.valueAsNumber);
      }}
    />
  );
}

/** Text, committed on Enter or on leaving. If Python refuses it, the value in force comes back. */
export function TextField(props: {
  value: string;
  onChange(text: string): void;
  disabled: boolean;
  placeholder: string;
  label: string;
  list?: string;
}) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      class="vw-field"
      aria-label={props.label}
      list={props.list}
      placeholder={props.placeholder}
      disabled={props.disabled}
      value={typed ?? props.value}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={(event) => {
        props.onChange(event.currentTarget.value);
        setTyped(null);
      }}
    />
  );
}
