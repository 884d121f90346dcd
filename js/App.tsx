import { useEffect, useRef, useState } from "preact/hooks";
import { Header } from "./controls/Header";
import { Headline } from "./controls/Headline";
import { historyEvents } from "./controls/History";
import { Sidebar } from "./controls/Sidebar";
import { UploadPrompt, UploadQuestion } from "./controls/Upload";
import { UploadForm } from "./controls/UploadForm";
import { Starred } from "./panels/models/Starred";
import type { Tabs } from "./panels/state";
import { TabArea } from "./panels/TabArea";
import type { Tool } from "./plot/gestures";
import { MainPlot } from "./plot/MainPlot";
import { PinnedViews } from "./plot/Pinned";
import type { PlotHandle } from "./plot/Plot";
import { Shell } from "./Shell";
import { type Store, StoreContext, useStore } from "./store";

export function App({ store, tabs, page }: { store: Store; tabs: Tabs; page: Document }) {
  const [tool, setTool] = useState<Tool>("box");
  const plot = useRef<PlotHandle>(null);
  const events = historyEvents(store);
  const file = store.uploadForm.value;
  const form = file && <UploadForm key={file.key} file={file} />;
  function explainRun() {
    if (!store.offline && !store.inApp.value)
      store.notice.value = "To run a cell, click it first. The widget stays as it is.";
  }

  return (
    <StoreContext.Provider value={store}>
      <Shell
        page={page}
        label="Rashomon set"
        busy={store.busy.value || tabs.outdated.value}
        events={events}
        onRunCell={explainRun}
      >
        {store.source.value ? (
          <>
            <Header tool={tool} setTool={setTool} plot={plot} />
            <Headline />
            <Starred tabs={tabs} />
            <UploadQuestion />
            {form}
            <div class="vw-main" style={{ "--vw-height": `${store.traits.value.height}px` }}>
              <Sidebar />
              <div class="vw-stage">
                <MainPlot tool={tool} handle={plot} />
                <Messages />
              </div>
            </div>
            <PinnedViews tool={tool} />
            <TabArea tabs={tabs} />
          </>
        ) : (
          <div class="vw-stage">
            {form ?? <UploadPrompt />}
            <Messages />
          </div>
        )}
        <Notice />
      </Shell>
    </StoreContext.Provider>
  );
}

/** At the foot of the widget, or of the window if that is higher. */
function Notice() {
  const { notice } = useStore();
  useEffect(() => {
    const timer = setTimeout(
      () => {
        notice.value = null;
      },
      1500 + 60 * (notice.value?.length ?? 0),
    );
    return () => clearTimeout(timer);
  }, [notice.value]);
  return <div class="vw-notice">{notice.value && <output class="vw-toast">{notice.value}</output>}</div>;
}

function Messages() {
  const { error, waiting, live } = useStore();
  const working =
    live.value &&
    waiting.value.some((type) => !["tab", "band", "hello", "views", "fit_progress"].includes(type));
  const dismiss = () => {
    error.value = null;
  };
  return (
    <div class="vw-messages">
      {error.value && (
        <div class="vw-error" role="alert">
          <span>{error.value}</span>
          <button type="button" class="vw-icon" aria-label="Dismiss" onClick={dismiss}>
            ×
          </button>
        </div>
      )}
      {working && <output class="vw-toast vw-working">Working…</output>}
    </div>
  );
}
