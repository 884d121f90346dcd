import { useEffect, useRef, useState } from "preact/hooks";
import { formatPercent } from "../../format";
import { Button } from "../../ui";

interface Props {
  /** The text of the button that starts it. */
  name: string;
  /** Has Python work for a moment, and resolves to the share done, or to no number at the end. */
  step(): Promise<unknown>;
  live: boolean;
}

/** Calls `step` again and again, until it resolves to false, is stopped, or the component goes. */
export function useSteps(step: () => Promise<unknown>) {
  const [running, setRunning] = useState(false);
  const latest = useRef<object | null>(null);

  function stop() {
    latest.current = null;
    setRunning(false);
  }

  async function run() {
    const mine = {};
    latest.current = mine;
    setRunning(true);
    while (latest.current === mine && (await step()));
    if (latest.current === mine) stop();
  }

  useEffect(() => stop, []);
  return { running, run, stop };
}

/** Work that waits for a click, shows its progress, and can be stopped and continued. */
export function LongWork({ name, step, live }: Props) {
  const [share, setShare] = useState<number | null>(null);
  const { running, run, stop } = useSteps(async () => {
    setShare((before) => before ?? 0);
    const done = await step();
    setShare(typeof done === "number" ? done : null);
    return typeof done === "number";
  });

  return (
    <div class="vw-row vw-long-work">
      {share !== null && <progress aria-label={name} value={share} />}
      {share !== null && <span>{formatPercent(share, 0)}</span>}
      <Button disabled={!live} onClick={running ? stop : run}>
        {running ? "Stop" : share === null ? name : "Continue"}
      </Button>
    </div>
  );
}
