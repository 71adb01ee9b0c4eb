// The commonest calls of Datafaker, which is Maestro's `faker`. This is the body of a function whose parameter is `host`.
/* global host */

const DIGITS = "0123456789";
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/** `max` is left out. */
const between = (min, max) => Number(min) + Math.floor(Math.random() * (max - min));
const pick = (choices) => choices[between(0, choices.length)];
const several = (count, make) => Array.from({ length: Number(count) }, make);
const characters = (from, count) => several(count, () => pick(from)).join("");
const oneOf = (list) => () => pick(host.words[list].split(" "));
const capital = (text) => text[0].toUpperCase() + text.slice(1);
/** For the calls that take a length, or the least and the most. */
const length = (usual, min = usual, max = min) => between(min, Number(max) + 1);

const [firstName, lastName, city, word] = ["given", "family", "cities", "lorem"].map(oneOf);
const fullName = () => `${firstName()} ${lastName()}`;
const numerify = (pattern) => pattern.replaceAll("#", () => pick(DIGITS));
const letterify = (pattern, upper) => pattern.replaceAll("?", () => pick(upper ? LETTERS.toUpperCase() : LETTERS));
const username = () => `${firstName()}.${lastName()}${characters(DIGITS, 6)}`.toLowerCase();
// Mail to this domain reaches nobody, and North America keeps these numbers for fiction.
const emailAddress = (name = username()) => `${name}@example.com`;
const phoneNumber = () => numerify("(202) 555-01##");
const streetName = () => `${lastName()} ${pick(["Street", "Road", "Avenue", "Lane"])}`;
const buildingNumber = () => String(between(1, 1000));
const streetAddress = () => `${buildingNumber()} ${streetName()}`;
const zipCode = () => String(between(10_000, 100_000));
const sentence = (words = 6) => `${capital(several(words, word).join(" "))}.`;
const hex = (count = 8) => characters("0123456789ABCDEF", count);
const coin = () => Math.random() < 0.5;

function password(min = 8, max = 16, hasCapital = false, hasSign = false) {
  const start = (hasCapital ? pick(LETTERS).toUpperCase() : "") + (hasSign ? pick("!@#$%^&*") : "") + pick(DIGITS) + pick(LETTERS);
  const count = length(0, min, max);
  return (start + characters(LETTERS + DIGITS, count)).slice(0, count);
}

const providers = {
  name: { firstName, lastName, fullName, name: fullName, username },
  credentials: { username, password },
  internet: {
    emailAddress,
    safeEmailAddress: emailAddress,
    username,
    password,
    domainName: () => `${word()}.example.com`,
    url: () => `https://${word()}.example.com/${word()}`,
    uuid: () => `${hex()}-${hex(4)}-4${hex(3)}-${pick("89ab")}${hex(3)}-${hex(12)}`.toLowerCase(),
  },
  number: {
    numberBetween: between,
    digit: () => pick(DIGITS),
    digits: (count) => characters(DIGITS, count),
    positive: () => between(1, 2 ** 31),
    randomDigit: () => between(0, 10),
    randomDigitNotZero: () => between(1, 10),
    randomNumber: (digits = between(1, 9)) => between(10 ** (digits - 1), 10 ** digits),
    randomDouble: (decimals, min, max) => Number((Number(min) + Math.random() * (max - min)).toFixed(decimals)),
  },
  phoneNumber: { phoneNumber, cellPhone: phoneNumber, subscriberNumber: (count = 4) => characters(DIGITS, count) },
  address: {
    city,
    cityName: city,
    country: oneOf("countries"),
    streetName,
    streetAddress,
    buildingNumber,
    zipCode,
    postcode: zipCode,
    fullAddress: () => `${streetAddress()}, ${city()} ${zipCode()}`,
  },
  lorem: {
    word,
    sentence,
    words: (count = 3) => several(count, word),
    paragraph: (count = 3) => several(count, () => sentence()).join(" "),
    characters: (min, max) => characters(LETTERS + DIGITS, length(255, min, max)),
  },
  text: { text: (min, max) => characters(LETTERS, length(20, min, max)) },
  company: { name: () => `${lastName()} ${pick(["Group", "Inc", "LLC"])}` },
  color: { name: oneOf("colours"), hex: () => `#${hex(6)}` },
  bool: { bool: coin },
  random: {
    hex,
    nextBoolean: coin,
    nextDouble: () => Math.random(),
    nextInt: (first = 2 ** 31, last) => (last === undefined ? between(0, first) : between(first, Number(last) + 1)),
  },
};

/** Lets a call that is missing say so. */
function withClearErrors(path, calls) {
  const missing = (name) => () => {
    throw new Error(`${path}.${String(name)} is not supported; there are ${Object.keys(calls).join(", ")}`);
  };
  return new Proxy(calls, { get: (target, name) => (name in target || typeof name === "symbol" ? target[name] : missing(name)) });
}

/** Fills in each `#{provider.call 'argument','argument'}`. */
function expression(text) {
  const camel = (name) => name[0].toLowerCase() + name.slice(1).replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return text.replace(/#\{(?:(\w+)\.)?(\w+)((?:[\s,]*'[^']*')*)\s*\}/g, (_, provider, call, quoted) => {
    const given = [...quoted.matchAll(/'([^']*)'/g)].map(([, value]) => (value === "false" ? false : value));
    return (provider ? host.faker[camel(provider)]() : host.faker)[camel(call)](...given);
  });
}

const getters = Object.entries(providers).map(([name, calls]) => [name, () => withClearErrors(`faker.${name}()`, calls)]);
const bothify = (pattern, upper) => letterify(numerify(pattern), upper);
host.faker = withClearErrors("faker", { ...Object.fromEntries(getters), numerify, letterify, bothify, expression });
