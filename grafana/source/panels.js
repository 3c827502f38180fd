/** The pieces that both dashboards are made of. A panel's queries are given as legend to PromQL. */
import {
  ReduceDataOptionsBuilder,
  StackingConfigBuilder,
  VizLegendOptionsBuilder,
  VizTooltipOptionsBuilder,
} from "@grafana/grafana-foundation-sdk/common";
import {
  DashboardBuilder,
  DashboardCursorSync,
  FieldColorBuilder,
  QueryVariableBuilder,
  RowBuilder,
  VariableRefresh,
} from "@grafana/grafana-foundation-sdk/dashboard";
import { DataqueryBuilder } from "@grafana/grafana-foundation-sdk/prometheus";
import { PanelBuilder as StatBuilder } from "@grafana/grafana-foundation-sdk/stat";
import { PanelBuilder as TimeSeriesBuilder } from "@grafana/grafana-foundation-sdk/timeseries";

const DATASOURCE = { type: "prometheus", uid: "prometheus" };
const GRID_WIDTH = 24;
const NOT_CONNECTED = "rejected|no-answer|unreachable|bad-sdp|no-rtp|no-ack|srtp-failed|endpoint-failed";

export const series = (name, filter) => `dialbench_${name}{job=~"$job"${filter ? `, ${filter}` : ""}}`;

/** PromQL for what happened within `window`. */
export function within(window) {
  const summed =
    (over) =>
    (name, { filter, by } = {}) =>
      `sum${by ? ` by (${by}) ` : ""}(${over}(${series(name, filter)}[${window}]))`;
  const [rate, count] = [summed("rate"), summed("increase")];
  const share = (name, filter, by) => `${count(name, { filter, by })} / ${count(name, { by })}`;
  const quantile = (name, rank) => `histogram_quantile(${rank}, ${rate(`${name}_bucket`, { by: "le" })})`;
  return {
    rate,
    count,
    share,
    quantile,
    mean: (name) => `${rate(`${name}_sum`)} / ${rate(`${name}_count`)}`,
    percentiles: (name) => ({ p50: quantile(name, 0.5), p95: quantile(name, 0.95), p99: quantile(name, 0.99) }),
    connected: share("calls_total", `outcome!~"${NOT_CONNECTED}"`),
    completion: (by) => share("verdicts_total", 'verdict="pass"', by),
  };
}

function described(panel, title, unit, description) {
  panel.title(title).unit(unit).min(0).datasource(DATASOURCE);
  return description ? panel.description(description) : panel;
}

const query = (expr, index) => new DataqueryBuilder().refId(String.fromCharCode(65 + index)).expr(expr);

/** One figure for the whole of the time shown. */
export function figure(title, unit, expr, description) {
  return described(new StatBuilder(), title, unit, description)
    .height(4)
    .graphMode("none")
    .colorScheme(new FieldColorBuilder().mode("fixed").fixedColor("text"))
    .reduceOptions(new ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .withTarget(query(expr, 0).instant());
}

export function chart(title, unit, queries, description) {
  return described(new TimeSeriesBuilder(), title, unit, description)
    .height(8)
    .legend(new VizLegendOptionsBuilder().showLegend(true).displayMode("list").placement("bottom"))
    .tooltip(new VizTooltipOptionsBuilder().mode("multi").sort("desc"))
    .targets(Object.entries(queries).map(([legend, expr], index) => query(expr, index).legendFormat(legend).range()));
}

/** Parts of a whole. Those at zero are left out, or they would fill the legend. */
export function stack(title, unit, label, expr, description) {
  return chart(title, unit, { [`{{${label}}}`]: `${expr} > 0` }, description)
    .fillOpacity(40)
    .stacking(new StackingConfigBuilder().mode("normal"));
}

/** `sections` is title to rows of panels. The panels of a row share its width. */
export function dashboard({ uid, title, from, refresh, variables = [] }, sections) {
  const job = new QueryVariableBuilder("job")
    .label("Source")
    .datasource(DATASOURCE)
    .query("label_values(dialbench_calls_active, job)")
    .refresh(VariableRefresh.OnTimeRangeChanged)
    .multi(true)
    .includeAll(true)
    .allValue(".+")
    .current({ text: "All", value: "$__all" });
  const board = new DashboardBuilder(title)
    .uid(uid)
    .tags(["dialbench"])
    .time({ from, to: "now" })
    .refresh(refresh)
    .tooltip(DashboardCursorSync.Crosshair)
    .variables([job, ...variables]);
  let id = 0;
  for (const [name, rows] of Object.entries(sections)) {
    board.withRow(new RowBuilder(name).id(++id));
    for (const row of rows) for (const panel of row) board.withPanel(panel.id(++id).span(GRID_WIDTH / row.length));
  }
  return board.build();
}
