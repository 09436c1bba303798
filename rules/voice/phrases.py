"""The English by which a memo is cut up and sorted. Each list is split at commas, and holds patterns."""

import re


def any_of(listed: str) -> str:
    """An apostrophe may be curly, or left out as people type."""
    choices = (" ".join(each.split()) for each in re.split(r",\s", listed))
    longest_first = sorted(filter(None, choices), key=len, reverse=True)
    return "(?:" + re.sub("'(?!’)", "['’]?", "|".join(longest_first)) + ")"


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


def words(listed: str) -> re.Pattern[str]:
    return pattern(rf"(?<!\w){any_of(listed)}(?!\w)")


def own(phrases: str) -> re.Pattern[str]:
    """With "I" or "we", or with no subject at all: "Tom promised" is not the speaker's promise."""
    return pattern(rf"(?:^|\b(?=(?:i|we|it|today)\b)){phrases}(?!\w)")


HESITATION = any_of("u+m+, u+h+, erm?, ah, hm+")
CONNECTOR = any_of("""and, but, so, also, oh, then, plus, okay, ok, right, alright, anyway, anyways, well,
    yeah, and yes, now, actually, honestly, basically, you know, by the way, one more thing, another thing,
    last thing, other thing, next thing, first thing is, what else, let me think, let's see, finally, lastly,
    firstly, secondly, thirdly, before i (?:forget|lose it), while i (?:remember|think of it),
    while i'm at it, that reminds me, separately, personal stuff, back to personal(?: stuff)?""")
FILLER = rf"(?:{HESITATION}|{CONNECTOR})"
# These change the subject, whatever follows them.
TURN = any_of("""oh and, oh also, oh yeah, and also, anyway, anyways, by the way, one more thing,
    another thing, last thing, what else, before i forget, while i remember, that reminds me, separately,
    okay so, ok so, personal stuff, back to personal""")

WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
WHEN = any_of(rf"""today, tonight, tmrw?, tomorrow(?: morning| afternoon| evening| night)?,
    (?:on |by |before |this |next )?{WEEKDAY}(?: morning| afternoon| evening| night)?,
    (?:this|next) (?:week|weekend|month|morning|afternoon|evening),
    (?:on|by|before) the [\w-]+(?:st|nd|rd|th), at some point""")

VERB = any_of(r"""call, ring, phone, email, text, message, pay, buy, book, renew, cancel, send, post, mail,
    order, pick up, drop off, collect, return, submit, lodge, file, sign, fill (?:in|out|up), apply, register,
    enrol+, schedule, reschedule, arrange, organi[sz]e, sort out, fix, repair, replace, clean, wash, water,
    mow, feed, take, bring, get, grab, put, print, scan, check, chase, follow up, reply, rsvp, confirm,
    transfer, top up, refill, update, back up, finish, write, find, look (?:into|up|for), ask, tell, invite,
    thank, visit, pack, change, dig out, rebook, claim, contact, make, move, sell, defrost, charge, upload,
    download, set up, give, do(?= (?:the|my|it|that)\b)""")

ERRAND = any_of("call, ring, phone, email, text, pay, book, renew, cancel, send, order, chase, return")

_ADVERB = any_of("""really, still, also, just, do(?= (?:need|have|really|still|want|owe|feel|not)),
    definitely, absolutely, probably, actually, urgently, honestly, seriously, like, u+m+, u+h+, then, now,
    only, finally, kind of""")
# Runs of such words are bounded, since a speech model can repeat one a thousand times.
ADVERBS = rf"(?:{_ADVERB},? ){{0,4}}"
_MUST = any_of("""needs? to, have to, have got to, got to, gotta, must, should, ought to, had better, better,
    (?:am|are) (?:supposed|meant) to, (?:will|shall|am going to|are going to|am gonna) (?:need|have) to,
    keep (?:meaning|forgetting) to, have been meaning to, haven't yet,
    (?:can't|mustn't|must not|shouldn't) forget to""")
_MUST_JOINED = any_of("""'ve {A}got to, 've {A}gotta, 've to, 'll {A}(?:need|have|be needing) to,
    'd (?:better|best), 've been meaning to,
    '(?:m|re) {A}(?:supposed|meant) to, '(?:m|re) (?:going to|gonna) (?:need|have) to""").replace(
    "{A}", ADVERBS
)
OBLIGED = rf"(?:i|we)(?: {ADVERBS}{_MUST}|{_MUST_JOINED})"
REMINDER = any_of(r"""(?:can you |please )?remind (?:me|myself)(?: to| about| that| of)?,
    (?:don't|do not|mustn't|must not|can't) (?:let me )?forget(?: to| about| that)?, don't want to forget to,
    let me not forget(?: to)?, remember to, note to self to, make sure to, make sure (?:that )?(?:i|we),
    reminder(?: to)?, to-?do(?: list)?, to do(?=:), task(?=:)""")
BARE_MUST = ADVERBS + any_of("""need to, have to, have got to, got to, gotta, must, should, ought to,
    supposed to, (?:will|going to|gonna) (?:need|have) to, keep (?:meaning|forgetting) to, been meaning to""")
INTENDS = any_of("""(?:i|we)['’]ll, (?:i|we)(?:'m| am|['’]re| are) (?:going to|gonna), (?:i|we)['’]d like to,
    (?:i|we) (?:will|shall|plan to|intend to|want to)""")
_SOMEONE = r"(?:[\w'’-]+ ){1,4}?"
PROMISED = any_of(rf"""(?:i|we)(?:'ve| have)? {ADVERBS}promised, promised,
    (?:i|we) {ADVERBS}told {_SOMEONE}(?:that )?(?:i|we)(?:'d|'ll| would| will),
    told {_SOMEONE}(?:that )?i(?:'d|'ll| would| will),
    (?:i|we) told {_SOMEONE}(?:he|she|they)(?:'d|'ll| would| will) (?:have|get),
    (?:i|we) {ADVERBS}(?:agreed|offered|volunteered|committed) to,
    (?:(?:i|we) {ADVERBS})?(?:swore|vowed|assured) {_SOMEONE}(?:that )?(?:i|we)(?:'d|'ll| would| will),
    (?:i|we) gave {_SOMEONE}(?:my|our) word,
    (?:(?:i|we) {ADVERBS}|^)said (?:to {_SOMEONE})?(?:that )?(?:i|we)(?:'d|'ll| would| will),
    (?:i|we) {ADVERBS}owe""")
ASKED_OF_ME = any_of("asked (?:me|us) to, (?:wants|needs) (?:me|us) to")
FALLS_TO_ME = any_of(rf"""(?:i|we)(?:'m|'re| am| are) {ADVERBS}(?:down|due|expected|required|asked) to,
    (?:i|we) {ADVERBS}(?:took|have|got) an action to, (?:it's )?(?:my|our) (?:job|turn|action)(?: is)? to,
    (?:down|up) to me to, (?:it's |it is )(?:important|essential|vital) that (?:i|we),
    (?:i|we)(?:'ve| have) (?:yet|still) to""")
DECIDED = any_of(rf"""(?:i|we)(?:'ve| have)? {ADVERBS}(?:decided|settled on|chosen?|opted),
    decided (?:to|not|on|against|that), (?:that|it)(?:'s| is) (?:decided|settled), decision(?=:| made| is),
    we(?:'re| are) not going to, outcome(?=:| of| for), (?:i|we)(?:'ve| have)? made (?:a|the) decision,
    (?:(?:i|we)(?:'ve| have)? )?made up (?:my|our) minds?, going to stick with,
    (?:i|we)(?:'m|'re| am| are) {ADVERBS}(?:going|sticking) with (?=the|a|option|plan)\w+""")
WONDERS = any_of(r"""(?:i )?wonder, i(?:'m| am| was| keep) wondering, wondering, question(?=:| for| is),
    should (?:i|we), i(?:'m| am) not sure (?:if|whether), not sure (?:if|whether), do (?:i|we) (?:need|have),
    how (?:do|can) (?:i|we), how much (?:is|does|do|would), why (?:is|does|do|did), is it worth, what if,
    (?:what|where|how|why)['’]s,
    (?:how(?: much| many| long| often)?|why|where|what|when|who) (?:do|does|did|is|are|can|would|should),
    (?:is|are|does|can|could|would|will) (?:it|there), ^(?:is|are|does) (?:the|my|our|an?), ^can \w+s""")
_MOOD = any_of("""happy, sad, tired, exhausted, grateful, thankful, proud, worried, anxious, nervous,
    stressed, excited, glad, relieved, frustrated, lonely, overwhelmed, angry, upset, annoyed, scared, lucky,
    burnt out, burned out, disappointed, ashamed, homesick""")
FEELS = any_of(rf"""i {ADVERBS}(?:feel|felt|reali[sz]ed?|noticed?|miss|regret|love|loved|enjoyed|hate),
    (?:i(?:'m|'ve been| am| have been| was) |been )?{ADVERBS}feeling, i(?:'ve| have) (?:noticed|reali[sz]ed),
    i(?:'m|'ve been| am| have been| was| get| got) {ADVERBS}(?:so |a bit |very |pretty |quite )?{_MOOD},
    it (?:struck|hit|occurred to|dawned on) me,
    (?:i've |i have )?been thinking, i keep thinking, it makes me, looking back, it (?:felt|feels),
    journal(?=:), reflection(?=:),
    (?:today|it) was (?:such )?(?:an? )?{ADVERBS}(?:so )?(?:good|great|lovely|nice|hard|rough|long|bad)""")
NOTED = any_of("""remember that, note that, for the record, fyi, for future reference, just so i remember,
    (?:make a )?note to self, fact(?=:)""")
MATERIAL = any_of(
    "book, article, paper, podcast, video, course, talk, lecture, documentary, tutorial, novel, film"
)
SAVES = any_of(rf"""(?:i )?(?:want|would like|'d like|wanna)(?: to)? (?:read|watch|listen to|learn|study),
    i'd (?:really )?(?:like|love) to (?:read|watch|listen to|learn|study), (?:reading|watch) list,
    to (?:read|watch)(?=:), (?:film|movie|show|album|{MATERIAL})s? to (?:see|try|hear|listen to),
    save (?:this|that|the) {MATERIAL}, {MATERIAL} (?:to (?:read|watch)|recommendation),
    worth (?:reading|watching), ^must (?:read|watch) (?!the|my|through),
    check out (?:the|that|this) {MATERIAL}, (?:want|like|love) to try (?:\w+ ){{1,3}}recipe,
    next step (?:for|in|on|with), (?:i )?left off (?:at|on), (?:i )?got up to (?:chapter|lesson|page|unit)""")
SAYS = any_of("""said, says, saying, told (?:me|us), tells (?:me|us), telling (?:me|us), reckons, thinks,
    wrote, texted(?: me)?, was like, mentioned, claims, suggested, suggests,
    asked (?:me |us )?(?:if|whether)""")
DONE = any_of("""paid, called, rang, phoned, emailed, sent, booked, renewed, cancell?ed, bought, ordered,
    returned, submitted, lodged, filed, signed, finished, fixed, sorted, picked up, dropped off, posted, did,
    done, went""")
_NOT = any_of("don't, do not, doesn't, does not, didn't, won't, will not, no longer, never")
DENIED = any_of(rf"""{_NOT} (?:\w+ ){{0,2}}?(?:need|have) to,
    (?:don't|do not) want to(?! forget), not sure (?:that )?(?:i|we), no need (?:to|for), needn't,
    (?:don't|do not) (?:think|bother|remind|need), (?:not|never|n't|didn't|haven't) promised?,
    nothing to (?:do|pay)""")
SUPPOSING = any_of("""if, unless, in case, maybe, perhaps, (?<!i )suppose, supposing, imagine, hypothetically,
    in theory, some ?day, one day, might, i wish, whether, otherwise, i thought, i dreamt, i dreamed,
    used to""")
STATE = any_of("""is, are, was, were, expires?, expired, runs out, ends, starts, renews, costs, has, needs,
    lives, takes, likes, failed, bounced, moved, arrives, leaves, closes""")
CORRECTING = any_of("""no, nope, sorry, wait, actually, i mean, i meant, make that, make it, or rather,
    rather, scratch that, correction, hang on""")
TAKEN_BACK = any_of(rf"""scratch that, never ?mind, forget (?:that|it), cancel that, ignore that, strike that,
    (?:i(?:'ve| have)? )?already {DONE} (?:that|it),
    i(?:'ve| have)? {DONE} (?:that|it)(?: already| yesterday)?,
    (?:that|it)(?:'s| is) (?:already (?:been )?{DONE}|done|paid|sorted), (?:i'm|we're|i am) not going(?! to),
    no i don't, no need(?! to)""")
CLINICIAN = any_of(r"""doctor, doc, dr\.?, gp, dentist, physio\w*, specialist, nurse, pharmacist, surgeon,
    midwife, optometrist, therapist, \w+ologist, psychiatrist, pa?ediatrician""")

WORK_TALK = any_of(r"""for work(?! out), at work,
    work (?:thing|things|stuff|note|notes|task|item|wise|related), work-related, on the work (?:side|front),
    work(?=:), my (?:boss|manager|line manager), stand-?up meeting, standup, (?:the|our|a) clients?,
    sprint (?:review|planning), (?:team|board|staff) meeting, okrs?,
    quarterly (?:report|figures|review|numbers), q[1-4] (?:report|figures|numbers|roadmap|budget|forecast)""")
