#!/data/data/com.termux/files/usr/bin/bash
# Your brief from cos, as a notification. This file holds your tokens: don't share it.
#   pkg install termux-api jq curl && bash cos-brief install
SETTINGS=__SETTINGS__

set -u
umask 077
export PATH="$PATH:/data/data/com.termux/files/usr/bin"
SELF=$(realpath "$0")
FOLDER="$HOME/.local/state/cos-brief"
ALARM="Personal brief unavailable"
FIX="On the server, run: cos doctor"
BLANK='{"newest": 0, "reasons": [], "heard": [], "alarm": "", "rang": 0}'

# Text from mail passes only through jq and quoted arguments. Nothing here evaluates it.
LIBRARY='
def instant: sub("\\.[0-9]+Z$"; "Z") | fromdateiso8601;
def is($kind): type == $kind;

def well_formed:
  .publication_id as $id
  | .schema == "publication/v1"
  and (.brief.path | test("^briefs/[0-9]{4}/[0-9]{2}/[0-9]{2}/\\w[\\w.:+-]*\\.txt\\z"))
  and (.brief.path | endswith("/\($id).txt"))
  and all(.sequence, .counts.act, .counts.review, .counts.warnings; is("number"))
  and all(.published_at, .stale_after, (.covered_through | values); instant | is("number"))
  and all(.headline, .items[].id, .warnings[].code; is("string"));

# A server restored from a backup counts from lower down, but its briefs are later. A replay is neither.
def newer_than($state):
  $state.latest == null or .sequence > $state.latest.sequence or (.published_at | instant) > $state.newest;

# Each reason sounds once. A warning goes by its code, since its text may hold an age that grows.
def reasons_to_sound($today; $tomorrow):
  [ (select($settings.sound == "always") | "brief \(.publication_id)"),
    (.items[] | "item \(.id)", (select(.visibility == "act") | "act \(.id)")),
    (.items[] | select(any(.due // .due_candidates[]?; . == $today or . == $tomorrow))
      | "due \(.id) \($today)"),
    (.warnings | group_by(.code)[] | "warning \(.[0].code) \(range(length))")
  | select($settings.sound != "never") ];

def accept($new; $today; $tomorrow):
  . as $state | if $new | newer_than($state) | not then . else
    .latest = $new | .unannounced = true | .newest = ([.newest, ($new.published_at | instant)] | max)
    | .reasons = ($new | reasons_to_sound($today; $tomorrow)) | .heard -= .heard - .reasons
  end;

def summary:
  [ (.act | select(. > 0) | "\(.) to act on"),
    (.review | select(. > 0) | "\(.) to review"),
    (.warnings | select(. > 0) | "\(.) warning\(if . == 1 then "" else "s" end)") ]
  | if . == [] then "Nothing needs you" else join(", ") end;

def quiet($time):
  $settings | if .quietFrom <= .quietUntil then .quietFrom <= $time and $time < .quietUntil
              else .quietFrom <= $time or $time < .quietUntil end;

def trouble($now):
  if .fault == "corrupt" or .fault == "future" then .fault
  elif .latest == null or $now >= (.latest.stale_after | instant) then "stale"
  elif .latest.covered_through == null then "never"
  elif $now >= (.latest.covered_through | instant) + $settings.unreadHours * 3600 then "unread"
  else "" end;

# News that came in quiet hours stays unheard, and so sounds at the first check after them.
def plan($now; $time):
  (quiet($time) | not) as $awake
  | ($awake and .reasons - .heard != []), .unannounced == true,
    ($awake and $now - .rang >= 86400), trouble($now), .alarm,
    (if .latest.publication_id == .receipted then "" else .latest.publication_id end),
    (.latest // empty | (.counts | summary), (.headline | gsub("[[:cntrl:]]"; " ")));
'

# Some versions of jq misread an instant during daylight saving, unless the zone is UTC.
query() { TZ=UTC jq -r --argjson settings "$preferences" "${@:2}" "$LIBRARY $1"; }
note() { local changed && changed=$(query "$@" <<<"$state") && state=$changed; }
when() { date -d "$(query "$1" <<<"$state")" '+%a %-d %b, %H:%M'; }
lines_into() { for name in "$@"; do IFS= read -r "${name?}"; done; }

# Prints the status and the type. The token goes by standard input, to stay out of the list of processes.
call() {
  curl --silent --globoff --max-time 20 --header @- --write-out '%{http_code} %{content_type}' "${@:2}" \
    <<<"Authorization: Bearer $1" || echo " broken"
}

# Leaves latest.json and brief.txt in the folder, and prints the fault unless every check passed.
fetch_latest() {
  local vetted published path hash
  case $(call "$token" --output latest.json "$address/latest.json") in
    "200 application/json") ;;
    401*) echo refused; return ;;
    404*) echo unpublished; return ;;
    *) echo unreachable; return ;; # A hotel's login page answers too, but not in JSON.
  esac
  vetted=$(query 'select(length == 1)[0] | select(well_formed)
    | (.published_at | instant), .brief.path, .brief.sha256' --slurp <latest.json 2>/dev/null)
  [[ -n $vetted ]] || { echo corrupt; return; }
  lines_into published path hash <<<"$vetted"
  # Its stale_after would put the alarm off for as long as the clock is wrong.
  ((published <= now + 3600)) || { echo future; return; }
  case $(call "$token" --output brief.txt "$address/$path") in
    *broken) echo unreachable ;;
    200*) [[ $(sha256sum <brief.txt) == "$hash  -" ]] || echo corrupt ;;
    404*) echo corrupt ;;
    *) echo unreachable ;;
  esac
}

# Android gives a sound to a channel, not to a notification: ours sounds, and the default one is set low.
# A shell runs the action, so it holds this file's path and nothing else.
notify() {
  local how=(--priority low)
  if [[ $4 == true ]]; then
    termux-notification-channel cos-sound "Brief: news and alarms" >/dev/null
    how=(--channel cos-sound --priority high --sound)
  fi
  termux-notification --id "$1" --title "$2" --content "$3" --action "$BASH ${SELF@Q} open" "${how[@]}"
}

alarm_text() {
  local advice=$FIX since=""
  case $fault in
    unreachable) advice="The server can't be reached. Check this phone's private network, then the server." ;;
    refused) advice="The server refuses this phone's token. On the server, run: cos phone setup" ;;
  esac
  case $1 in
    corrupt) echo "The latest brief is damaged. $FIX" ;;
    future) echo "The latest brief is dated in the future. Check both clocks." ;;
    never) echo "Your mail has never been read in full. $FIX" ;;
    unread) echo "Your mail has not been read since $(when .latest.covered_through). $FIX" ;;
    stale)
      [[ -z $summary ]] || since=$(when .latest.published_at)
      echo "No ${since:+new }brief has reached this phone${since:+ since $since}. $advice" ;;
  esac
}

post_receipt() {
  [[ $(call "$drop_token" --output /dev/null --header "Idempotency-Key: termux $1" \
    --data "{\"publication_id\": \"$1\", \"client\": \"termux\"}" "$drop_address/receipts") == 202* ]]
}

# Only what succeeded is marked as done, so the next check tries the rest again.
follow_plan() {
  local news new ring cause shown unreceipted summary headline marks="."
  lines_into news new ring cause shown unreceipted summary headline < <(
    query "plan($now; \"$time\")" <<<"$state"
  )
  if [[ $news == true || $new == true ]] && notify cos-brief "$summary" "$headline" "$news"; then
    marks+=" | .unannounced = false | if $news then .heard = .reasons else . end"
  fi
  if [[ -z $cause ]]; then
    [[ -n $shown ]] && termux-notification-remove cos-alarm && marks+=' | .alarm = "" | .rang = 0'
  elif [[ $ring == true || $cause != "$shown" ]] &&
    notify cos-alarm "$ALARM" "$(alarm_text "$cause")" "$ring"; then
    marks+=" | .alarm = \"$cause\" | if $ring then .rang = $now else . end"
  fi
  [[ -n $drop_address && -n $unreceipted ]] && post_receipt "$unreceipted" &&
    marks+=" | .receipted = .latest.publication_id"
  [[ $marks == . ]] || note "$marks"
}

check() {
  local now today time state fault
  read -r now today time < <(date '+%s %F %H:%M')
  mkdir -p "$FOLDER" && cd "$FOLDER" || exit 1
  state=$(jq "$BLANK + ." state.json 2>/dev/null)
  state=${state:-$BLANK}
  fault=$(fetch_latest)
  case $fault in
    "") note '.fault = "" | accept($fetched[0]; $today; $tomorrow)' --slurpfile fetched latest.json \
      --arg today "$today" --arg tomorrow "$(date -d "$today 12:00 tomorrow" +%F)" ;;
    unreachable) ;; # Being out of reach doesn't mend a damaged brief.
    *) note ".fault = \"$fault\"" ;;
  esac
  follow_plan
  printf '%s\n' "$state" >state.part && mv state.part state.json
}

declare address token drop_address drop_token preferences
lines_into address token drop_address drop_token preferences < <(
  jq -rc '.address, .token, .dropAddress, .dropToken, del(.token, .dropToken)' <<<"$SETTINGS"
) || {
  notify cos-alarm "$ALARM" "The check can't run. In Termux, run: pkg install jq" false
  exit 1
}

case ${1:-check} in
  check) check ;;
  open) termux-open-url "${address%%://*}://cos:$token@${address#*://}/" ;;
  install)
    # By default a job waits for a network and a charged battery, just when the alarm is needed.
    chmod 700 "$SELF" &&
      termux-job-scheduler --script "$SELF" --job-id 8787 --period-ms 900000 \
        --persisted true --battery-not-low false --network none &&
      check && echo "Installed. This phone now checks for a brief about every 15 minutes." ;;
  *) echo "Usage: cos-brief [check|open|install]" >&2; exit 2 ;;
esac
