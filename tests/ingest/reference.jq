# The reports, computed plainly from their definitions. A sample here has a `stack`, root first,
# of {function, binary}. A query is the program's arguments, with options as --name=value.

def parse_query:
  {command: .[0], pattern: (.[1:] | map(select(startswith("--") | not)) | .[0])}
  + (map(capture("^--(?<key>[^=]+)=?(?<value>.*)"))
     | reduce .[] as $option ({}; .[$option.key] += [$option.value]));

def name: .function // "[\(.binary // "unknown" | split("/") | last)]";

def text_matches($pattern):
  if $pattern[:1] == "=" then . == $pattern[1:]
  elif $pattern[:3] == "re:" then test($pattern[3:])
  else contains($pattern) end;

# The built-in sets, as far as the made-up program has members.
def matches($pattern):
  if $pattern[:4] == "bin:" then .binary // "" | contains($pattern[4:])
  elif $pattern == "@kernel" then .binary == "[kernel.kallsyms]"
  elif $pattern == "@alloc" then .function == "malloc" or .function == "free"
  elif $pattern == "@libc" then .function == "memcpy"
  else .function != null and (.function | text_matches($pattern)) end;

def matches_any($patterns): . as $frame | any($patterns[]?; . as $p | $frame | matches($p));
def holds($patterns): any(.stack[]; matches_any($patterns));

def nanoseconds: rtrimstr("us") | tonumber * 1000;

def window($q):
  .[0].time as $first
  | (if $q["until-last"] then map(select(holds($q["until-last"])))[-1].time
     elif $q.to then $first + ($q.to[0] | nanoseconds)
     else .[-1].time end) as $to
  | (if $q.tail then $to - ($q.tail[0] | nanoseconds)
     elif $q["after-first"] then map(select(holds($q["after-first"])))[0].time
     elif $q.from then $first + ($q.from[0] | nanoseconds)
     else $first end) as $from
  | map(select($from <= .time and .time <= $to));

def in_list($list):
  . as $n | $list == null
  or any($list[] | split(",")[] | split("-") | map(tonumber); first <= $n and $n <= last);

def selection($q):
  map(select(.event == ($q.event[0] // "cpu-clock")
             and (.pid | in_list($q.pid)) and (.tid | in_list($q.tid)) and (.cpu | in_list($q.cpu))
             and ($q.thread == null or (.thread | text_matches($q.thread[0])))
             and ($q.focus == null or holds($q.focus))
             and (holds($q.ignore) | not))
      | .stack |= map(select(matches_any($q.hide) | not))
      | if $q.weight == ["samples"] then .weight = 1 else . end);

def depth($q): $q.depth[0] // 1 | tonumber;

# The frames after the first match, for split; and on a reversed stack, for callers.
def path_after_match($q; $last):
  (map(matches($q.pattern)) | index(true)) as $at
  | select($at != null)
  | (.[$at + 1:] | map(name)) + [$last] | .[:depth($q)];

def owner_path($q):
  ([$q.pattern] + $q.skip
   + if $q["no-default-skip"] then [] else ["@alloc", "@libc", "@kernel"] end) as $passed
  | reverse
  # Whatever an allocator calls is passed over with it.
  | (if $passed | index("@alloc") then (map(matches("@alloc")) | indices(true) | last // -1) + 1
     else 0 end) as $start
  | ($start + (.[$start:] | (map(matches_any($passed)) | index(false)) // length)) as $at
  | select(any(.[:if $q["leaf-only"] then 1 else $at end][]; matches($q.pattern)))
  | .[$at:][:depth($q)] | map(name) | if . == [] then ["<none>"] else . end;

def cost: {samples: length, weight: (map(.weight) | add // 0)};

def path_report(path):
  map({weight, path: (.stack | path)}) as $matched
  | if $matched == [] then "no match"
    else {total: cost, matched: ($matched | cost),
          rows: ($matched | group_by(.path) | map({path: .[0].path} + cost))} end;

def top_report:
  {total: cost,
   rows: (map(.weight as $weight | .stack[-1] as $leaf | .stack | unique[]
              | {name: name, binary, weight: $weight, is_leaf: (. == $leaf)})
          | group_by(.name)
          | map({name: .[0].name, self: (map(select(.is_leaf)) | cost), total: cost}))};

def folded:
  map({weight, line: ([.thread, (.stack[] | name)] | join(";"))})
  | group_by(.line) | map("\(.[0].line) \(cost.weight)") | sort;

def reference($q):
  window($q) | selection($q)
  | if $q.command == "split" then path_report(path_after_match($q; "<self>"))
    elif $q.command == "callers" then path_report(reverse | path_after_match($q; "<root>"))
    elif $q.command == "owners" then path_report(owner_path($q))
    elif $q.command == "top" then top_report
    else folded end;

# What the program printed, in the same shape.
def observed($q):
  if . == "no match" then .
  elif $q.command == "fold" then split("\n")[:-1]
  elif $q.command == "top" then
    fromjson | {total, rows: (.rows | map({name, self, total}) | sort_by(.name))}
  else
    fromjson
    | if .rows | map(-.weight) | . != sort then error("rows are not sorted by weight") else . end
    | {total, matched, rows: (.rows | map({path, samples, weight}) | sort_by(.path))}
  end;

def observed_sample:
  {time, pid, tid, thread, cpu, event, weight, stack: (.frames | reverse | map({function, binary}))};

# A line per fact, so that a difference can be read.
def lines($words):
  "\($words | join(" ")): "
  + (if type == "object" then (del(.rows), .rows[]) elif type == "array" then .[] else . end | tojson);
