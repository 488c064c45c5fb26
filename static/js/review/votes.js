// An item's votes, labels and comments. Users' text goes into the page as text only.

function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const badges = (notes) => notes.flatMap((note) => [" ", make("span", "badge", note)]);

export function showVotes(body, card, keys) {
  const labelRow = ({ title, texts, confidence }) => {
    const sure = confidence ? [body.dataset.sure.replace("#", `${Math.round(confidence * 100)}%`)] : [];
    const head = Object.assign(make("th", "", title, ...badges(sure)), { scope: "row" });
    return make("tr", "label", head, ...texts.map((text) => make("td", "", text || "–")));
  };
  const voteRow = ({ worker, notes, answers, texts, counts }) => {
    const differs = (key) => answers[key] && card.answers[key] && answers[key] !== card.answers[key];
    const cells = texts.map((text, place) => make("td", differs(keys[place]) ? "dissent" : "", text || "–"));
    return make("tr", counts ? "" : "uncounted", make("td", "", worker, ...badges(notes)), ...cells);
  };
  body.replaceChildren(...card.labels.map(labelRow), ...card.votes.map(voteRow));
}

export function showComments(list, card) {
  const comment = (flag) =>
    make("p", `notice item-text ${flag.is_resolved ? "" : "warning"}`, make("b", "", flag.worker), " ", flag.comment);
  list.replaceChildren(...card.flags.map(comment));
}

export function countVotes(question, card) {
  for (const option of question.querySelectorAll("[data-option]")) {
    const given = ({ counts, answers }) => counts && answers[question.dataset.question] === option.dataset.option;
    const votes = card.votes.filter(given).length;
    if (votes) option.dataset.votes = votes;
    else delete option.dataset.votes;
  }
}
