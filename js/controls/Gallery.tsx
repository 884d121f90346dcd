/** The current view under every kernel and several amounts of smoothing. A click picks one. */

import { useEffect, useState } from "preact/hooks";
import { decodeSurface, type Surface } from "../decode";
import { formatNumber, formatPercent, formatTrimmed } from "../format";
import type { GalleryData, GalleryRequest, PreviewData, Traits } from "../messages";
import { Thumbnail } from "../plot/Thumbnail";
import { useStore } from "../store";
import { Popover } from "../ui";

type Preview = PreviewData & { surface: Surface };

export const Gallery = ({ disabled }: { disabled: boolean }) => (
  <Popover label="All kernels" face="All kernels…" kind="link" disabled={disabled}>
    {(close) => <Choices close={close} />}
  </Popover>
);

function usePreviews(trait: GalleryRequest["trait"]): Preview[] | null {
  const store = useStore();
  const shown = store.picture.value?.surface;
  const [held, setHeld] = useState<{ key: number; previews: Preview[] } | null>(null);
  useEffect(() => {
    if (!shown) return;
    store.ask({ type: "gallery", trait }).then(async ({ result, buffers: [support, ...levels] }) => {
      const { resolution = 0, previews = [] } = (result?.value ?? {}) as Partial<GalleryData>;
      const decoded = previews.map(async (each, i) => ({
        ...each,
        surface: await decodeSurface({ ...shown, ...each, resolution, support, levels: levels[i] }),
      }));
      setHeld({ key: shown.key, previews: await Promise.all(decoded) });
    });
  }, [shown]);
  return held && held.key === shown?.key ? held.previews : null;
}

function Choices({ close }: { close(): void }) {
  const store = useStore();
  const [kernels, amounts] = [usePreviews("kernel"), usePreviews("smoothing")];
  const traits = store.traits.value;

  function card(trait: GalleryRequest["trait"], value: string | number, label: string, formula?: string) {
    const all = (trait === "kernel" ? kernels : amounts) ?? [];
    const preview = all.find((each) => each.value === value);
    const best = preview?.error === Math.min(...all.map((each) => each.error ?? Infinity));
    const error = preview ? `${formula ? "error " : ""}${formatNumber(preview.error, 3)}` : "…";
    const stray = preview?.stray ? `${formatPercent(preview.stray, 0)} far from the models` : "";
    return (
      <button
        key={value}
        type="button"
        role="option"
        class="vw-item"
        data-item
        aria-label={label}
        aria-description={[formula, error, best && "the lowest", stray].filter(Boolean).join(", ")}
        aria-selected={traits[trait] === value}
        title={formula && `${label}: ${formula}`}
        onClick={() => {
          close();
          store.set({ [trait]: value } as Partial<Traits>);
        }}
      >
        <Thumbnail surface={preview?.surface} scale={store.scale.value} />
        {label}
        {formula && <small>{formula}</small>}
        <small data-best={best}>
          {error}
          {best && formula && " (lowest)"}
        </small>
        {stray && <small class="vw-stray">{stray}</small>}
      </button>
    );
  }

  return (
    <div class="vw-gallery" aria-busy={!kernels || !amounts}>
      <p>
        <span class="vw-heading">Kernels</span> Error is the leave-one-out error in {traits.color}: how far
        the surface misses a position that it was not given.
      </p>
      <div role="listbox" aria-label="Kernels">
        {store.source.value?.kernels.map(({ name, label, formula }) => card("kernel", name, label, formula))}
      </div>
      <p>
        <span class="vw-heading">Smoothing</span> With the current kernel, and the error of each.
      </p>
      <div role="listbox" aria-label="Smoothing">
        {amounts?.map(({ value }) =>
          card("smoothing", value, typeof value === "string" ? value : formatTrimmed(value)),
        )}
      </div>
    </div>
  );
}
