import { scaleLinear } from "d3-scale";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { actorOf, spanOf } from "../../report/moments.js";
import { seconds } from "../format.js";
import { useKeys, useWidth } from "../hooks.js";
import { type Player, usePlayer } from "../player.js";
import type { Inspection } from "./inspection.js";
import { type Axis, FlagLane, place, SipLane, VoiceLane, WaitLane } from "./lanes.js";
import { Transport } from "./transport.js";

const MAX_ZOOM = 32;
/** On a narrow screen the axis starts at least this wide, and scrolls. */
const LEGIBLE_PX = 900;
const NAMES_PX = 64;
const MARGIN_PX = 14;

/** Everything that happened, on one time axis. */
export function Timeline({ call }: { call: Inspection }) {
  const { player, record } = call;
  const [viewport, viewportPx] = useWidth<HTMLDivElement>();
  const fitPx = Math.max(1, viewportPx - NAMES_PX - MARGIN_PX);
  const [chosenZoom, setZoom] = useState<number>();
  const zoom = chosenZoom ?? (viewportPx < 700 && record.events.length > 0 ? LEGIBLE_PX / fitPx : 1);
  const zoomBy = (factor: number) => setZoom(Math.max(1, Math.min(MAX_ZOOM, zoom * factor)));
  useKeys({ "+": () => zoomBy(2), "=": () => zoomBy(2), "-": () => zoomBy(0.5), 0: () => setZoom(1) });

  const widthPx = Math.floor(fitPx * zoom);
  const axis: Axis = { x: scaleLinear([0, player.lengthMs], [0, widthPx]).clamp(true), widthPx };

  useLayoutEffect(() => {
    const element = viewport.current;
    if (!element) return;
    const playheadPx = () => (player.atMs / player.lengthMs) * widthPx;
    const show = () => element.scrollTo({ left: playheadPx() - fitPx / 3 });
    show();
    return player.subscribe(() => {
      if (playheadPx() < element.scrollLeft || playheadPx() > element.scrollLeft + fitPx) show();
    });
  }, [viewport, player, widthPx, fitPx]);

  const actors = new Set(record.events.map(actorOf));
  const talked = "url" in call.audio || record.events.length > 0;
  const lanes: [string, ComponentChildren][] = [
    ["Caller", talked && <VoiceLane call={call} axis={axis} speaker="caller" />],
    ["Wait", talked && <WaitLane call={call} axis={axis} />],
    ["Agent", talked && <VoiceLane call={call} axis={axis} speaker="agent" />],
    ["Tools", actors.has("tool") && <FlagLane actor="tool" call={call} axis={axis} />],
    ["Line", actors.has("line") && <FlagLane actor="line" call={call} axis={axis} />],
    ["SIP", record.sip?.length && <SipLane call={call} axis={axis} />],
  ];
  const ticks = axis.x.ticks(Math.max(2, widthPx / 90)).filter((ms) => axis.x(ms) < widthPx - 30);

  return (
    <section class="card timeline" aria-label="Timeline">
      <Transport player={player} zoomBy={zoomBy} />
      <div class="viewport" ref={viewport}>
        <div class="lanes" style={{ "--names": `${NAMES_PX}px`, width: `${NAMES_PX + widthPx + MARGIN_PX}px` }}>
          <div class="layer" style={{ width: `${widthPx}px` }}>
            {ticks.map((ms) => (
              <span key={ms} class="tick" style={{ left: `${axis.x(ms)}px` }}>
                {+(ms / 1000).toFixed(3)} s
              </span>
            ))}
            {record.events.map(
              (event, index) =>
                call.citedAs(index) && (
                  <span
                    key={index}
                    class={`evidence ${call.citedAs(index)}`}
                    style={place(axis, call.silenceCitedBy(index) ?? spanOf(event))}
                  />
                ),
            )}
            <Playhead player={player} axis={axis} />
          </div>
          <div class="lane">
            <span class="name" />
          </div>
          {lanes.map(
            ([name, lane]) =>
              !!lane && (
                <div key={name} class="lane">
                  <span class="name">{name}</span>
                  {lane}
                </div>
              ),
          )}
        </div>
      </div>
    </section>
  );
}

/** An unseen slider lies under the lanes, so that dragging, keys and screen readers all work as they do anywhere. */
function Playhead({ player, axis }: { player: Player; axis: Axis }) {
  const atMs = usePlayer(player, () => player.atMs);
  return (
    <>
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={seconds(atMs)}
        max={player.lengthMs}
        value={atMs}
        onInput={(event) => player.seek(event.currentTarget.valueAsNumber)}
      />
      <span class="playhead" style={{ translate: `${axis.x(atMs)}px` }} />
    </>
  );
}
