import { formatBrief, formatTrimmed } from "../format";
import { useStore } from "../store";
import { Button, Checkbox, ColumnPicker, NumberField, Picker, Slider } from "../ui";
import { ColorControls } from "./ColorControls";
import { Filters } from "./Filters";
import { Gallery } from "./Gallery";
import { Field, Section } from "./layout";
import { UploadButton } from "./Upload";
import "./controls.css";

const AXES = [
  ["x", "X"],
  ["y", "Y"],
  ["color", "Colour"],
] as const;

export function Sidebar() {
  const store = useStore();
  const [traits, source, off] = [store.traits.value, store.source.value, !store.live.value];
  if (!source) return null;
  const noSurface = off || traits.mode === "dots" || !store.picture.value?.surface;
  const named = store.picture.value?.marks.texts.some((text) => text.name === null);
  const kernels = source.kernels.map(({ name, label, formula }) => ({
    value: name,
    label,
    description: formula,
  }));
  return (
    <div class="vw-sidebar">
      <Section title="Data" action={<UploadButton kind="link">Update data…</UploadButton>}>
        {source.upload !== null && (
          <div class="vw-section-head">
            <span class="vw-muted vw-clip" title={source.upload}>
              {source.upload}
            </span>
            {source.canRestore && (
              <Button kind="link" disabled={off} onClick={() => store.ask({ type: "restore" })}>
                Back to the set
              </Button>
            )}
          </div>
        )}
        {AXES.map(([trait, label]) => (
          <Field key={trait} name={label}>
            <ColumnPicker
              label={label}
              value={traits[trait]}
              disabled={off}
              onChange={(name) => store.set({ [trait]: name })}
            />
          </Field>
        ))}
        {source.takesThreshold && <Threshold disabled={off} />}
      </Section>
      <Filters />
      <Section title="Surface" action={<Gallery disabled={noSurface} />}>
        <Field name="Kernel">
          <Picker
            label="Kernel"
            value={traits.kernel}
            options={kernels}
            disabled={noSurface}
            onChange={(kernel) => store.set({ kernel })}
          />
        </Field>
        <Smoothing range={source.smoothingRange} disabled={noSurface} />
        <Field name="Resolution">
          <Slider
            label="Resolution"
            min={50}
            max={1000}
            step={10}
            value={traits.resolution}
            disabled={noSurface}
            onChange={(resolution) => store.set({ resolution })}
          />
        </Field>
      </Section>
      <Section title="Dots">
        <Field name="Size">
          <Slider
            label="Size"
            min={1}
            max={Math.max(20, traits.marker_size)}
            value={traits.marker_size}
            onChange={(marker_size) => store.set({ marker_size })}
          />
        </Field>
        <ModelCount size={source.size} disabled={off} />
        <Field name="Labels">
          <Checkbox
            label={named ? "model names" : "model indices"}
            value={traits.show_labels}
            onChange={(show_labels) => store.set({ show_labels })}
          />
        </Field>
      </Section>
      <ColorControls />
    </div>
  );
}

/** To three digits. Rounded down, a threshold as written still takes in the rows that score just that. */
function roundedDown(threshold: number) {
  const scale = 10 ** (2 - Math.floor(Math.log10(threshold)));
  return Math.floor(threshold * scale + 1e-9) / scale;
}

function Threshold({ disabled }: { disabled: boolean }) {
  const store = useStore();
  const { threshold } = store.traits.value;
  return (
    <Field
      name="Threshold"
      hint="Every model predicts the positive label from this score. Empty it for each model’s own rule"
    >
      <div class="vw-threshold">
        <Slider
          bare
          label="Decision threshold"
          min={0}
          max={100}
          value={Math.round(100 * (threshold ?? 0.5))}
          text={threshold === null ? "own" : formatTrimmed(threshold, 3)}
          disabled={disabled}
          onChange={(percent) => store.set({ threshold: percent / 100 })}
        />
        <NumberField
          label="Exact threshold"
          placeholder="own"
          value={threshold && roundedDown(threshold)}
          disabled={disabled}
          onChange={(threshold) => store.set({ threshold })}
        />
      </div>
    </Field>
  );
}

/** In quarters of a power of ten, after a first stop at zero. */
function Smoothing({ range, disabled }: { range: [number, number]; disabled: boolean }) {
  const store = useStore();
  const { smoothing } = store.traits.value;
  const amount = smoothing === "auto" ? (store.picture.value?.surface?.smoothing ?? 0) : smoothing;
  const stop = (value: number) => Math.round(4 * Math.log10(value));
  const zero = stop(range[0]) - 1;
  return (
    <>
      <Field name="Smoothing">
        <Slider
          label="Smoothing"
          min={zero}
          max={stop(range[1])}
          value={Math.max(zero, Math.min(stop(range[1]), stop(amount)))}
          text={smoothing === "auto" ? "auto" : formatTrimmed(amount, 2)}
          disabled={disabled}
          onChange={(at) =>
            store.set({ smoothing: at === zero ? 0 : Number((10 ** (at / 4)).toPrecision(2)) })
          }
        />
      </Field>
      {smoothing !== "auto" && (
        <Field name="">
          <Button kind="link" disabled={disabled} onClick={() => store.set({ smoothing: "auto" })}>
            Smooth automatically
          </Button>
        </Field>
      )}
    </>
  );
}

/** Round numbers that grow by ratios, so that the best ten and the best million are both in reach. */
function ModelCount({ size, disabled }: { size: number; disabled: boolean }) {
  const store = useStore();
  const most = store.traits.value.max_models ?? size;
  const stops: number[] = [];
  for (let power = 1; power < size; power *= 10) {
    stops.push(
      ...[1, 1.5, 2, 3, 4, 5, 7].map((n) => n * power).filter((n) => n < size && Number.isInteger(n)),
    );
  }
  return (
    <Field name="Models">
      <Slider
        label="Models"
        min={0}
        max={stops.length}
        value={stops.filter((stop) => stop < most).length}
        text={most >= size ? "all" : formatBrief(most)}
        disabled={disabled || size < 2}
        onChange={(at) => store.set({ max_models: stops[at] ?? null })}
      />
    </Field>
  );
}
