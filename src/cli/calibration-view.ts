import { decimal, detailed, percent, range, signed } from "../report/figures.js";
import type { Agreement } from "../stats/agreement.js";
import type { Calibration } from "../stats/calibration.js";
import { plural, printable, type Terminal } from "./terminal.js";

const AGREEMENT_COLUMNS = ["Rated", "Agreement (95% interval)", "Kappa (95% interval)", "Lenient", "Harsh"];

function agreementRow(name: string, { counts, agreement, agreementInterval, kappa, kappaInterval }: Agreement) {
  return [
    name,
    `${counts.rated}`,
    detailed(percent(agreement), range(agreementInterval, percent)),
    detailed(decimal(kappa), range(kappaInterval, decimal)),
    `${counts.onlyGraderPasses}`,
    `${counts.onlyReferencePasses}`,
  ];
}

export function printCalibration(terminal: Terminal, calibration: Calibration): void {
  const { grader, reference, labellers, calls, assertions, agents, reordered } = calibration;
  terminal.row("Grader", grader);
  terminal.row("Against", detailed(reference, labellers.length > 0 && `by ${labellers.join(", ")}`));
  terminal.row("Compared", `${calls.counts.rated} of ${plural(calibration.population, "graded call")}`);
  terminal.table(["", ...AGREEMENT_COLUMNS], [agreementRow("Calls", calls), agreementRow("Assertions", assertions)]);
  const worstFirst = Object.entries(calibration.byAssertion).sort(
    ([, a], [, b]) => (a.agreement ?? 0) - (b.agreement ?? 0),
  );
  terminal.table(
    ["Assertion", ...AGREEMENT_COLUMNS],
    worstFirst.map(([id, agreement]) => agreementRow(id, agreement)),
  );
  terminal.table(
    ["Agent", "Rated", "Bias in points (95% interval)", "Completion", `By ${reference}`],
    agents.map((agent) => [
      agent.name,
      `${agent.calls}`,
      detailed(signed(agent.bias), range(agent.biasInterval, signed)),
      percent(agent.completion),
      percent(agent.referenceCompletion),
    ]),
  );
  terminal.print();
  terminal.note(`Lenient, and a bias above zero: ${grader} passed what ${reference} failed. Harsh: the reverse.`);
  if (reordered) {
    const swaps = reordered.map(({ higher, lower }) => `${lower} above ${higher}`).join("; ");
    const effect = swaps ? `would be reordered: ${swaps}` : "would keep its order";
    terminal.print(printable(`By ${reference}, the leaderboard ${effect}.`));
  }
  terminal.warnings(calibration.warnings);
}
