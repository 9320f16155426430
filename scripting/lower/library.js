// JavaScript's built-in functions, written in the subset that is lowered, so that their
// loops are rolled like a script's own. Array.prototype.map is array_map, and Array.from
// is Array_from, and Array itself is Array_. Typed arrays share theirs, such as typed_from.
// Names that start with $ are primitives of builtin.go.

// A result has the type of the array that it came from.
function like(source, items) {
  return $classOf(source) ? typed_($classOf(source), items) : items;
}

function copied(items, depth) {
  return depth === 1 ? items.slice() : items.map((row) => copied(row, depth - 1));
}

function copyRow(row, source) {
  for (let i = 0; i < source.length; i++) if (i in source) row[i] = source[i];
  row.length = source.length;
}

function position(given, length, otherwise) {
  if (given === undefined) return otherwise;
  const index = $integer(given);
  return index < 0 ? Math.max(length + index, 0) : Math.min(index, length);
}

function rest(items, start) {
  const others = [];
  for (let i = start; i < items.length; i++) others[others.length] = items[i];
  return others;
}

function otherFields(source, taken) {
  const others = {};
  for (const key of Object.keys(source)) if (!taken.some((name) => `${name}` === key)) others[key] = source[key];
  return others;
}

function indexNames(items) {
  const names = [];
  for (let i = 0; i < items.length; i++) if (i in items) names[names.length] = `${i}`;
  return names;
}

// An index that depends on the arguments is compared with every place. A store that
// would lengthen the array is left to goja.
function itemAt(items, index) {
  if (!(index >= 0 && index < items.length && index === Math.floor(index))) return undefined;
  let found = items[0];
  for (let i = 1; i < items.length; i++) if (index === i) found = items[i];
  return found;
}

function setItemAt(items, index, item) {
  if (!(index >= 0 && index < items.length && index === Math.floor(index)) && !$classOf(items)) throw index;
  for (let i = 0; i < items.length; i++) if (index === i) items[i] = item;
}

function fieldAt(fields, index) {
  if (index !== index) throw index;
  for (const key of Object.keys(fields)) if (`${+key}` === key && index === +key) return fields[key];
}

function fieldNamed(fields, name) {
  if (!$isClosed(fields)) $refuse("a property that a category names");
  for (const key of Object.keys(fields)) if (name === key) return fields[key];
}

function Array_(...items) {
  if (items.length !== 1 || typeof items[0] !== "number") return items;
  const holes = [];
  holes.length = items[0];
  return holes;
}

function Array_of(...items) {
  return items;
}

function Array_from(source, convert, self) {
  const items = [];
  const add = (item) => {
    items[items.length] = convert === undefined ? item : convert.call(self, item, items.length);
  };
  if ($isPlain(source)) {
    for (let i = 0; i < $integer(source.length); i++) add(Object.keys(source).length === 1 ? undefined : source[i]);
  } else {
    for (const item of source) add(item);
  }
  return items;
}

function typed_(name, source = 0) {
  if (typeof source !== "number") return $typed(Array_from(source, (item) => $converted(item, name)), name);
  if (source < 0) throw source;
  return $typed(Array_from({ length: source }, () => 0), name);
}

function typed_from(name, source, convert, self) {
  return typed_(name, Array_from(source, convert, self));
}

function typed_of(name, ...items) {
  return typed_(name, items);
}

function Boolean_(value) {
  return !!value;
}

function isNaN_(value) {
  return +value !== +value;
}

function isFinite_(value) {
  return Math.abs(value) < Infinity;
}

function Number_isNaN(value) {
  return value !== value;
}

function Number_isFinite(value) {
  return typeof value === "number" && Math.abs(value) < Infinity;
}

function Number_isInteger(value) {
  return Number_isFinite(value) && Math.floor(value) === value;
}

function Object_values(source) {
  return Object.keys(source).map((key) => source[key]);
}

function Object_entries(source) {
  return Object.keys(source).map((key) => [key, source[key]]);
}

function Object_fromEntries(entries) {
  const fields = {};
  for (const entry of entries) fields[entry[0]] = entry[1];
  return fields;
}

function object_hasOwnProperty(key) {
  return Object.hasOwn(this, key);
}

function function_call(self, ...items) {
  return $call(this, self, items);
}

function function_apply(self, items) {
  if (this === Math.max) return Math.max(...items);
  if (this === Math.min) return Math.min(...items);
  return $call(this, self, items);
}

function array_at(index) {
  const whole = $integer(index);
  return this[whole < 0 ? this.length + whole : whole];
}

function array_push(...items) {
  if (items.length === 1) return $push(this, items[0]);
  for (const item of items) $push(this, item);
  return this.length;
}

function array_pop() {
  const last = this[this.length - 1];
  if (this.length > 0) this.length -= 1;
  return last;
}

function array_shift() {
  const first = this[0];
  if (this.length === 0 || $slide(this, 1)) return first;
  for (let i = 1; i < this.length; i++) this[i - 1] = dense(this, i);
  this.length -= 1;
  return first;
}

function array_unshift(...items) {
  const all = [...items];
  if (!$slide(this, -items.length)) for (let i = 0; i < this.length; i++) all[all.length] = dense(this, i);
  for (let i = 0; i < all.length; i++) this[i] = all[i];
  return this.length;
}

function dense(items, i) {
  if (!(i in items)) $doubt("an array with holes");
  return items[i];
}

function array_fill(item, start, end) {
  const stop = position(end, this.length, this.length);
  for (let i = position(start, this.length, 0); i < stop; i++) this[i] = item;
  return this;
}

function array_slice(start, end) {
  const items = [];
  const stop = position(end, this.length, this.length);
  for (let i = position(start, this.length, 0); i < stop; i++) items[items.length] = dense(this, i);
  return like(this, items);
}

function array_concat(...others) {
  const items = [];
  for (const part of [this, ...others]) {
    if (!Array.isArray(part)) items[items.length] = part;
    else for (let i = 0; i < part.length; i++) items[items.length] = dense(part, i);
  }
  return items;
}

function flatten(items, item, depth) {
  if (depth < 0 || !Array.isArray(item)) items[items.length] = item;
  else item.forEach((inner) => flatten(items, inner, depth - 1));
}

function array_flat(depth = 1) {
  const items = [];
  flatten(items, this, Math.max($integer(depth), 0));
  return items;
}

function array_flatMap(convert, self) {
  const items = [];
  this.forEach((item, i) => flatten(items, convert.call(self, item, i, this), 0));
  return items;
}

function array_toReversed() {
  const items = [];
  for (let i = this.length - 1; i >= 0; i--) items[items.length] = dense(this, i);
  return like(this, items);
}

function array_reverse() {
  const items = this.toReversed();
  for (let i = 0; i < items.length; i++) this[i] = items[i];
  return this;
}

// A network of neighbours' exchanges, which is stable like JavaScript's own sort.
function array_sort(compare) {
  const exchanges = (x, y) => {
    if (x === undefined || y === undefined) $doubt("a sort of undefined items");
    if (compare === undefined && !$classOf(this) && typeof x === "number") $refuse("a plain `sort()`, which orders numbers as text (10 before 9); write `sort((p, q) => p - q)`");
    if (compare === undefined && !$classOf(this)) return `${y}` < `${x}`;
    const order = compare === undefined ? y - x : compare(y, x);
    if (typeof order !== "number") $refuse("a sort whose comparison does not give a number");
    if (order !== order) throw order;
    return order < 0 || (compare === undefined && order === 0 && 1 / y < 1 / x);
  };
  // The sorting of a copy can be done once for a response, even if each pair picks its own items.
  const items = $isIrregular() ? this.slice() : this;
  for (let i = 1; i < items.length; i++) {
    for (let j = i; j > 0; j--) {
      const x = items[j - 1], y = items[j], exchange = exchanges(x, y);
      items[j - 1] = exchange ? y : x;
      items[j] = exchange ? x : y;
    }
  }
  if ($isIrregular()) for (let i = 0; i < items.length; i++) this[i] = items[i];
  return this;
}

function array_toSorted(compare) {
  return this.slice().sort(compare);
}

function array_keys() {
  return $iterator(this, (_, i) => i);
}

function array_values() {
  return $iterator(this);
}

function array_entries() {
  return $iterator(this, (item, i) => [i, item]);
}

function array_join(separator = ",") {
  let joined = "";
  for (let i = 0; i < this.length; i++) joined += `${i > 0 ? separator : ""}${this[i] ?? ""}`;
  return joined;
}

function array_forEach(visit, self) {
  for (let i = 0, length = this.length; i < length; i++) if (i in this) visit.call(self, this[i], i, this);
}

function array_map(convert, self) {
  const items = [], length = this.length;
  for (let i = 0; i < length; i++) if (i in this) items[i] = convert.call(self, this[i], i, this);
  items.length = length;
  return like(this, items);
}

function array_filter(test, self) {
  const items = [], kept = [];
  this.forEach((item, i) => {
    items[items.length] = item;
    kept[kept.length] = !!test.call(self, item, i, this);
  });
  const result = $sieve(items, kept);
  return like(this, result);
}

function fold(items, combine, start, first, step) {
  let result = start[0], i = first;
  const length = items.length;
  if (start.length === 0) {
    if (length === 0) throw length;
    result = dense(items, i);
    i += step;
  }
  for (; step > 0 ? i < length : i >= 0; i += step) if (i in items) result = combine(result, items[i], i, items);
  return result;
}

function array_reduce(combine, ...start) {
  return fold(this, combine, start, 0, 1);
}

function array_reduceRight(combine, ...start) {
  return fold(this, combine, start, this.length - 1, -1);
}

function array_findIndex(test, self) {
  for (let i = 0, length = this.length; i < length; i++) if (test.call(self, this[i], i, this)) return i;
  return -1;
}

function array_findLastIndex(test, self) {
  for (let i = this.length - 1; i >= 0; i--) if (test.call(self, this[i], i, this)) return i;
  return -1;
}

function array_find(test, self) {
  for (let i = 0, length = this.length; i < length; i++) {
    const item = this[i];
    if (test.call(self, item, i, this)) return item;
  }
}

function array_some(test, self) {
  for (let i = 0, length = this.length; i < length; i++) if (i in this && test.call(self, this[i], i, this)) return true;
  return false;
}

function array_every(test, self) {
  return !this.some((item, i) => !test.call(self, item, i, this));
}

function array_indexOf(wanted, start) {
  for (let i = position(start, this.length, 0); i < this.length; i++) if (i in this && this[i] === wanted) return i;
  return -1;
}

function array_includes(wanted, start) {
  for (let i = position(start, this.length, 0); i < this.length; i++) {
    if (this[i] === wanted || (wanted !== wanted && this[i] !== this[i])) return true;
  }
  return false;
}

// A sieve is the result of filter where it is not known which items were kept.

function sieveLength(sieve) {
  let length = 0;
  for (const _ of sieve) length++;
  return length;
}

function sieveAt(sieve, index) {
  let i = 0, found = 0;
  for (const item of sieve) if (i++ === index || i === 1) found = item;
  return index >= 0 && index < i && index === Math.floor(index) ? found : undefined;
}

function sieve_forEach(visit, self) {
  let i = 0;
  for (const item of this) visit.call(self, item, i++, this);
}

function sieve_reduce(combine, ...start) {
  let result = start.length > 0 ? start[0] : 0, i = 0;
  for (const item of this) {
    result = i === 0 && start.length === 0 ? item : combine(result, item, i, this);
    i++;
  }
  if (i === 0 && start.length === 0) throw i;
  return result;
}

function sieve_map(convert, self) {
  const kept = $kept(this);
  let i = 0;
  return $sieve($items(this).map((item, k) => (kept[k] ? convert.call(self, item, i++, this) : 0)), kept);
}

function sieve_filter(test, self) {
  const kept = $kept(this);
  let i = 0;
  return $sieve($items(this), $items(this).map((item, k) => kept[k] && !!test.call(self, item, i++, this)));
}

function sieve_some(test, self) {
  let i = 0;
  for (const item of this) if (test.call(self, item, i++, this)) return true;
  return false;
}

function sieve_every(test, self) {
  return !this.some((item, i) => !test.call(self, item, i, this));
}
