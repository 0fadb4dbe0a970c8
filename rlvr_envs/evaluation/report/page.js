const range = (interval) => interval.map(inPercent).join("–");
const FIGURES = ["problems", "episodes", "accuracy", "95% interval", "guessing"];
const figuresOf = (group) => [group.problems, group.episodes, percent(group.accuracy), range(group.interval), percent(group.guessing)];

function overview(runs) {
  const iqm = (run) => (run.iqm ? `${percent(run.iqm.value)} (${range(run.iqm.interval)})` : "–");
  const rows = runs.map((run) => [run.name, run.model, ...figuresOf(run.overall), iqm(run), run.failed]);
  return table(2, ["run", "model", ...FIGURES, "IQM across envs", "failed requests"], rows);
}

// `choice` is an env or a data file. An empty one stands for everything.
function evaluationView(runs, choice) {
  const fileOf = (run) => run.by_file.find((group) => group.file === choice);
  const levelsOf = (run) => (choice ? (fileOf(run)?.by_level ?? run.by_level.filter((group) => group.env_id === choice)) : run.all_envs_by_level);
  const wholeOf = (run) => (choice ? (fileOf(run) ?? run.by_env.find((group) => group.env_id === choice)) : run.overall);
  const isByFile = runs.some((run) => run.by_file.length > 1);
  const partsOf = (run) => (isByFile && run.by_file.length > 0 ? run.by_file : run.by_env);
  const hasSeveralEnvs = (run) => new Set(levelsOf(run).map((group) => group.env_id)).size > 1;
  const levelName = (run, group) => (hasSeveralEnvs(run) ? `${group.env_id}, ${group.difficulty}` : group.difficulty);
  const byLevel = runs.flatMap((run) => {
    const line = (name, dashed, point) => ({ name, dashed, color: run.color, points: (hasSeveralEnvs(run) ? [] : levelsOf(run)).map(point).filter(({ y }) => y != null) });
    return [
      line(run.name, false, (group) => ({ x: group.difficulty, y: group.accuracy, interval: group.interval })),
      line("guessing", true, (group) => ({ x: group.difficulty, y: group.guessing })),
    ];
  });
  const byK = runs.map((run) => ({
    name: run.name,
    color: run.color,
    points: (wholeOf(run)?.pass_at_k ?? []).map(({ k, value, interval }) => ({ x: k, y: value, interval })),
  }));
  const rows = runs
    .flatMap((run) => (choice ? levelsOf(run) : partsOf(run)).map((group) => [choice ? levelName(run, group) : (group.file ?? group.env_id), run, group]))
    .sort(([a], [b]) => (a > b) - (a < b))
    .map(([first, run, group]) => [
      first,
      run.name,
      ...figuresOf(group),
      percent(group.majority_vote?.value),
      group.answer_entropy?.toFixed(2) ?? "–",
      group.no_answer,
      group.cut_off,
    ]);
  return [
    html("div", { class: "charts" }, chart("Accuracy by level", "level", byLevel), chart("pass@k", "k", byK, { logX: true })),
    table(2, [choice ? "level" : isByFile ? "file" : "env", "run", ...FIGURES, "majority vote", "entropy (bits)", "no answer", "cut off"], rows),
  ];
}

function evaluationSection(runs) {
  const parts = runs.flatMap((run) => [...run.by_file.map((group) => group.file), ...run.by_env.map((group) => group.env_id)]);
  const [label, select] = menu("Figures for", distinct(parts), "all envs");
  return [
    html("h2", {}, "Evaluations"),
    overview(runs),
    note("Intervals are 95% bootstrap intervals over problems. Guessing is the score of the best fixed reply or copy from the prompt."),
    label,
    following([select], () => evaluationView(runs, select.value)),
  ];
}

function trainingSection(runs) {
  const line = (run, metric, name, dashed) => ({ name, dashed, color: run.color, points: (run.curves[metric] ?? []).map(([x, y]) => ({ x, y })) });
  const accuracy = runs.flatMap((run) => [line(run, "accuracy", `${run.name}, train`), line(run, "eval_accuracy", `${run.name}, validation`, true)]);
  const metrics = distinct(runs.flatMap((run) => Object.keys(run.curves)));
  const [label, select] = menu("Second curve", metrics);
  if (metrics.includes("sampled_tokens")) select.value = "sampled_tokens";
  const draw = () => {
    const second = chart(select.value, "step", runs.map((run) => line(run, select.value, run.name)), { shares: select.value.includes("accuracy") });
    return html("div", { class: "charts" }, chart("Learning curve", "step", accuracy), second);
  };
  return [html("h2", {}, "Training"), label, following([select], draw)];
}

function settingsTable(runs) {
  const names = distinct(runs.flatMap((run) => Object.keys(run.settings)));
  const rows = names.map((name) => [name, ...runs.map((run) => run.settings[name] ?? "–")]);
  const differing = rows.filter(([, ...values]) => new Set(values).size > 1).map(([name]) => name);
  const summary = html("summary", {}, differing.length ? `Settings, which differ in: ${differing.join(", ")}` : "Settings");
  return html("details", {}, summary, table(Infinity, ["setting", ...runs.map((run) => run.name)], rows));
}

const report = JSON.parse(document.getElementById("data").textContent);
report.runs.forEach((run, at) => (run.color = COLORS[at % COLORS.length]));
const sections = Object.entries({ evaluation: evaluationSection, training: trainingSection }).map(([kind, section]) => {
  const runs = report.runs.filter((run) => run.kind === kind);
  return runs.length > 0 && html("section", { id: kind }, section(runs), settingsTable(runs));
});
filled(document.querySelector("main"), {}, [
  sections,
  html("section", { id: "transcripts" }, transcriptsSection(report.runs)),
  note(`Made by rlvr-envs ${report.rlvr_version}.`),
]);
