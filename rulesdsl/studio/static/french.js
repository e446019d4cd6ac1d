// Gives the highlighter the English for the words of a French rule file.
// tests/french/test_editors.py holds these lists to rulesdsl/language/french.py.

const pairs = (text) => new Map(text.split(" ").map((pair) => pair.split("=")));

const STATEMENTS = pairs(
  "jeu=ruleset etend=extends regle=rule scene=scene echelle=ladder choix=choice reglage=setting de=die paquet=deck " +
    "fiche=sheet exemple=example entree=input champ=field reserve=pool soit=let table=table resultat=result " +
    "annonce=report demande=ask exige=require note=note effet=effect ordre=order jauge=track joue=play lance=roll " +
    "des=dice attend=expect modifie=amend ajoute=add remplace=replace retire=remove",
);
const OTHERS = pairs(
  "avant=before apres=after sur=on selon=by poids=weight en=as texte=text donne=gives avec=with liste=list " +
    "tout=any toute=any tous=any toutes=any tours=rounds tour=round rounds=rounds round=round a=to si=if alors=then " +
    "sinon=else sauf=unless par=per et=and ou=or pas=not est=is dans=in vrai=true faux=false devient=become " +
    "monte=up descend=down garde=keep ecarte=drop explose=explode cumule=compound relance=reroll " +
    "indefiniment=forever fois=times meilleur=highest meilleurs=highest meilleure=highest meilleures=highest " +
    "pire=lowest pires=lowest",
);
/** A word, what must follow it, and the keyword that they are together. */
const PHRASES = [
  ["jusqu", /^['’]\s*[aà](\s+ce\s+qu(e|['’]))?(?![\p{L}\p{N}_])/iu, "until"],
  ["n", /^['’]est(?![\p{L}\p{N}_])/iu, "is"],
  ["d", /^['’]apr[eè]s(?![\p{L}\p{N}_])/iu, "from"],
  ["oui", /^\s*\/\s*non(?![\p{L}\p{N}_])/iu, "flag"],
  ["liste", /^\s+d(e(?![\p{L}\p{N}_])|['’])/iu, "list"],
  ["monte", /^\s+d(e(?![\p{L}\p{N}_])|['’])/iu, "up"],
  ["descend", /^\s+d(e(?![\p{L}\p{N}_])|['’])/iu, "down"],
  ["garde", /^\s+l(es|e|a)(?![\p{L}\p{N}_])/iu, "keep"],
  ["ecarte", /^\s+l(es|e|a)(?![\p{L}\p{N}_])/iu, "drop"],
  ["au", /^\s+(plus|moins)(?![\p{L}\p{N}_])/iu, "at"],
  ["ou", /^\s+(plus|moins)(?=\s*(\||,|$))/iu, "or"],
];

const folded = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");

/** Of the word that starts a statement. Null if both languages have it, or neither. */
export function isFrench(text, isEnglish) {
  return STATEMENTS.has(folded(text)) === isEnglish ? null : !isEnglish;
}

/** For the word that the stream has just passed, and the rest of its phrase. Nothing for a mere name. */
export function englishWord(stream, due, line) {
  const key = folded(stream.current());
  const [, , phrase] = PHRASES.find(([first, rest]) => first === key && stream.match(rest)) ?? [];
  if (phrase === "until" && line === "again") return "up";
  return phrase ?? STATEMENTS.get(key) ?? OTHERS.get(key) ?? "";
}
