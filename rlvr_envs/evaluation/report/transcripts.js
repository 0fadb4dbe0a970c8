const PAGE = 50;

function episodeElement(episode) {
  const place = episode.step == null ? `sample ${episode.sample}` : `step ${episode.step}`;
  const facts = [episode.run, episode.file, episode.env_id, `level ${episode.difficulty}`, episode.id, place].filter(Boolean);
  const outcome = html("b", { class: episode.outcome === "correct" ? "outcome correct" : "outcome" }, episode.outcome);
  const part = ({ image, text }) => (image ? html("img", { src: image, alt: "The problem's picture" }) : html("pre", {}, text));
  const message = ({ role, parts }) =>
    html("div", { class: role === "assistant" ? "message assistant" : "message" }, html("b", {}, role), html("div", {}, parts.map(part)));
  const answer = episode.answer == null ? [] : [message({ role: "answer read", parts: [{ text: episode.answer }] })];
  const verdict = note(`Reward ${rounded(episode.reward)}. ${episode.feedback}`);
  return html("details", { class: "episode" }, html("summary", {}, outcome, facts.join(" · ")), episode.messages.map(message), answer, verdict);
}

function episodeList(episodes) {
  const list = html("div", {});
  const more = html("button", {}, "Show more");
  const extend = () => {
    list.append(...episodes.slice(list.childElementCount, list.childElementCount + PAGE).map(episodeElement));
    more.hidden = list.childElementCount === episodes.length;
  };
  more.addEventListener("click", extend);
  extend();
  return [list, more];
}

function transcriptsSection(runs) {
  const episodes = runs.flatMap((run) =>
    run.transcripts.map((episode) => {
      const texts = episode.messages.flatMap((message) => message.parts.map((part) => part.text ?? ""));
      const words = [episode.id, episode.feedback, ...texts].join("\n").toLowerCase();
      return { ...episode, run: run.name, outcome: episode.outcome.replace("_", " "), words };
    }),
  );
  const files = episodes.some((each) => each.file) ? { File: "file" } : {};
  const fields = { Run: "run", ...files, Env: "env_id", Level: "difficulty", Outcome: "outcome" };
  const menus = Object.entries(fields).map(([label, field]) => [...menu(label, distinct(episodes.map((each) => each[field]).filter((value) => value != null)), "any"), field]);
  const search = html("input", { type: "search", "aria-label": "Search" });
  const matches = (episode) =>
    menus.every(([, select, field]) => !select.value || select.value === String(episode[field])) &&
    episode.words.includes(search.value.toLowerCase());
  const cut = runs.filter((run) => run.transcripts.length < run.stored_transcripts);
  return [
    html("h2", {}, "Transcripts"),
    cut.map((run) => note(`This page holds ${run.transcripts.length} of the ${run.stored_transcripts} transcripts of ${run.name}; see --max-transcripts.`)),
    menus.map(([label]) => label),
    html("label", {}, "Search ", search),
    following([...menus.map(([, select]) => select), search], () => {
      const found = episodes.filter(matches);
      return [html("p", { role: "status" }, `${found.length} of ${episodes.length} transcripts`), episodeList(found)];
    }),
  ];
}
