// What the page says to a person: an English template with named values, which is a literal so that it can be extracted.

export const say = (template, values = {}) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export const plural = (one, many, count, values = {}) => say(count === 1 ? one : many, { count, ...values });
