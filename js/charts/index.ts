/**
 * Small SVG charts for the tabs.
 *
 *     <Chart label="Lift" height={200} x={{ domain: [0, 1], label: "Score" }} y={{ domain: domainOf([ys]) }}>
 *       {(frame) => <Line frame={frame} x={xs} y={ys} color={SERIES[1]} />}
 *     </Chart>
 */
export { type Axis, CHARACTER_WIDTH, type Domain, domainOf, fitted } from "./axis";
export { Chart, type Frame } from "./Chart";
export { Band, Bars, Legend, Line, Rule, SERIES } from "./marks";
export { type Spread, SpreadBar } from "./SpreadBar";
export { useWidth } from "./useWidth";
