// Lets the user choose among the party files of the folder, or start another with the rules that are in the editor.

import { fill, h, prose, spoken } from "../dom.js";
import { plural, say } from "../messages.js";
import { key, panel } from "./widgets.js";

export async function pickParty(table) {
  const listed = await table.ask("parties");
  if (!listed) return;
  const name = h("input", { value: listed.free.replace(/\.toml$/, ""), autocomplete: "off", spellcheck: false });
  const complaint = h("p.trouble", { role: "alert", hidden: true });
  const complain = (message) => fill(Object.assign(complaint, { hidden: false }), prose(message));
  const take = (path) => {
    close();
    table.show(path);
  };
  const start = async () => {
    const path = `${name.value.trim().replace(/\.toml$/i, "")}.toml`;
    const found = await table.ask("party_version", { party: path }, complain);
    if (found?.version) complain(say("There is already a party `{file}`.", { file: path }));
    else if (found) take(path);
  };
  const entry = ({ path, rules, count }) => {
    const game = rules && { rules: rules.bundled ? spoken(rules.path) : rules.path };
    const about = game
      ? plural("{count} character, playing {rules}", "{count} characters, playing {rules}", count, game)
      : say("It can’t be read.");
    const marks = { className: "entry", "aria-current": path === table.path };
    return h(
      "li",
      {},
      key(`party ${path}`, () => take(path), [h("b", {}, path), " ", h("small", {}, about)], marks),
    );
  };
  const { form, close } = panel(say("Parties"), start);
  fill(
    form,
    h("ul", { translate: false }, listed.parties.map(entry)),
    h("label.stacked", {}, say("A new party, playing {rules}", { rules: table.documents.current.name }), name),
    complaint,
    h("div.actions", {}, h("button.primary", {}, say("Start it"))),
  );
}
