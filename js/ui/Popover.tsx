/** Things that float. They use the top layer, where no scrolling ancestor can clip them. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const GAP = 4;

function place(element: HTMLElement, left: number, top: number) {
  const within = (at: number, size: number, room: number) => Math.max(GAP, Math.min(at, room - size - GAP));
  element.style.left = `${within(left, element.offsetWidth, innerWidth)}px`;
  element.style.top = `${within(top, element.offsetHeight, innerHeight)}px`;
}

export interface PopoverProps {
  /** The accessible name of the button. */
  label: string;
  face: ComponentChildren;
  kind?: "button" | "field" | "link";
  title?: string;
  disabled?: boolean;
  children(close: () => void): ComponentChildren;
}

/** A button that opens a floating box. Arrow keys move between the box's `data-item` elements. */
export function Popover({ label, face, kind = "button", title, disabled, children }: PopoverProps) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const box = useRef<HTMLDivElement>(null);

  function close() {
    setOpen(false);
    button.current?.focus({ preventScroll: true });
  }

  useLayoutEffect(() => {
    const [anchor, element] = [button.current, box.current];
    if (!anchor || !element) return;
    const follow = () => {
      const { left, right, top, bottom } = anchor.getBoundingClientRect();
      const edge = anchor.closest(".vw")?.getBoundingClientRect().right ?? innerWidth;
      const { offsetWidth: width, offsetHeight: height } = element;
      const above = bottom + height + GAP > innerHeight && top > height;
      place(element, left + width > edge ? right - width : left, above ? top - height - GAP : bottom + GAP);
    };
    const enter = () =>
      element.querySelector<HTMLElement>("input, button:enabled")?.focus({ preventScroll: true });
    const leave = (event: Event) => {
      // The widget takes the focus when a click removes its own button, which is not leaving the box.
      if (event.type === "focusin" && event.composedPath()[0] === anchor.closest(".vw")) enter();
      else if (!event.composedPath().some((node) => node === element || node === anchor)) setOpen(false);
    };
    element.showPopover();
    follow();
    enter();
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    addEventListener("scroll", follow, options);
    addEventListener("pointerdown", leave, options);
    addEventListener("focusin", leave, options);
    return () => stop.abort();
  }, [open]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") {
      event.stopPropagation();
      close();
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const items = [...(box.current?.querySelectorAll<HTMLElement>("[data-item]:enabled") ?? [])];
    if (step && items.length) {
      event.preventDefault();
      const at = items.indexOf(event.target as HTMLElement);
      items.at(at < 0 ? Math.min(step, 0) : (at + step) % items.length)?.focus();
    }
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class={`vw-${kind} ${kind === "link" ? "" : "vw-opens"}`}
        aria-label={label}
        aria-haspopup="dialog"
        aria-expanded={open}
        title={title}
        disabled={disabled}
        onClick={() => setOpen(!open)}
      >
        <span>{face}</span>
      </button>
      {open && (
        <div
          ref={box}
          class="vw-popover"
          popover="manual"
          role="dialog"
          aria-label={`${label} choices`}
          onKeyDown={onKeyDown}
        >
          {children(close)}
        </div>
      )}
    </>
  );
}

/** A note beside a point of the window, such as an event's `clientX` and `clientY`. */
export function Tooltip({ x, y, children }: { x: number; y: number; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.showPopover(), []);
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const { offsetWidth: width, offsetHeight: height } = element;
    const bounds = element.closest(".vw")?.getBoundingClientRect();
    const fitsLeft = x - width - 12 > (bounds?.left ?? 0);
    const fitsAbove = y - height - 10 > Math.max(0, bounds?.top ?? 0);
    place(element, fitsLeft ? x - width - 12 : x + 12, fitsAbove ? y - height - 10 : y + 14);
  });
  return (
    <div ref={box} class="vw-tooltip" popover="manual" role="tooltip">
      {children}
    </div>
  );
}
