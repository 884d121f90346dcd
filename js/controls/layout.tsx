import type { ComponentChildren } from "preact";

export function Section(props: { title: string; action?: ComponentChildren; children: ComponentChildren }) {
  return (
    <div class="vw-section" role="group" aria-label={`${props.title} controls`}>
      <div class="vw-section-head">
        <span class="vw-heading">{props.title}</span>
        {props.action}
      </div>
      {props.children}
    </div>
  );
}

export function Field({
  name,
  hint,
  children,
}: {
  name: string;
  hint?: string;
  children: ComponentChildren;
}) {
  return (
    <div class="vw-labelled">
      <span title={hint}>{name}</span>
      {children}
    </div>
  );
}
