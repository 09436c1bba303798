"""English word classes, as patterns."""

from rules.voice.phrases import any_of

SUBJECT = any_of("i, we, you, he, she, they")
DETERMINER = any_of(
    "the, an?, my, our, his, her, their, your, some, any, this, that, these, those, all, both"
)
PARTICLE = any_of("up, out, off, back, down, away, round")
PREPOSITION = any_of("""about, at, by, before, after, for, from, in, into, of, on, onto, over, to, with, re,
    under, behind, until, till""")
SUBORDINATOR = any_of("""if, whether, when, what, where, why, how, who, which, that, because, cause, cos,
    since, while, once, before, after, so, unless, as, and, but, or""")
AUXILIARY = any_of("""am, is, are, was, were, has, had, does, did, will, would, can, could, should, must,
    might, cannot, (?:is|are|was|were|has|have|had|do|does|did|wo|ca|would|could|should)n't""")
# A stem of three letters keeps out "shed" and "Fred".
REGULAR_PAST = r"\w{2,14}[^e\W]ed"
IRREGULAR_PAST = any_of("""went, came, saw, took, gave, got, made, found, felt, left, kept, lost, met, ran,
    rang, said, sat, sent, spent, told, thought, brought, bought, caught, taught, paid, sold, won, wore,
    wrote, woke, ate, drank, drove, fell, flew, forgot, grew, heard, held, knew, slept, spoke, stood, swam,
    threw, broke, built, began, chose, dug, fed, hung, lent, meant, rode, sang, stuck, used""")
PARTICIPLE = any_of(f"""{REGULAR_PAST}, {IRREGULAR_PAST}, (?:re)?done, been, gone, seen, taken, given,
    written, broken, forgotten, chosen, spoken, driven, rung, mown, sewn, drawn, thrown, cut, put, set""")

# Verbs that often head a terse note, where no "the" shows that they are verbs. See also phrases.VERB.
CHORE = any_of("""add, adjust, air, answer, appeal, approve, assemble, attach, bake, bin, bleed, block,
    borrow, brush, calculate, carry, choose, chop, clear, clip, close, comb, compare, complete, contest, cook,
    copy, count, cover, create, cut, decide, declutter, defer, delete, deliver, deposit, descale, dispute,
    donate, draft, drain, draw, drive, drop, dry, dust, edit, empty, enter, exchange, export, extend, fax,
    fertili[sz]e, fetch, fill, fit, fold, forward, freeze, gather, glue, grease, hand, hang, harvest, hem,
    hire, hoover, inflate, inform, install, insure, invoice, iron, join, label, laminate, launder, leave,
    list, load, lock, log, mark, measure, meet, mend, mop, mulch, notify, nudge, oil, open, pack, paint,
    patch, photocopy, photograph, pick, ping, plan, plant, polish, pot, practi[sc]e, prep, prepare, price,
    proofread, prune, pump, query, quote, rake, read, record, recycle, refund, remind, remove, report,
    request, research, reserve, respond, review, revise, rinse, sand, save, scrape, scrub, seal, see, serve,
    service, set, settle, sew, shampoo, share, sharpen, ship, shop, shred, shut, soak, sort, sow, speak,
    start, stock, store, strip, study, swap, sweep, switch, talk, test, thaw, tidy, tighten, top, track, trim,
    turn, type, unsubscribe, upgrade, vacuum, verify, weed, whatsapp, wipe, withdraw, worm, wrap""")
# These open a remark whose "I" went unsaid: "love the new kitchen".
STATIVE = any_of("""love, like, hate, hope, wish, think, guess, reckon, suppose, wonder, feel, miss, mind,
    know, bet, doubt, want, need, have, be, let, say, mean, imagine, enjoy, forget, remember, notice,
    appreciate, prefer, believe, understand, ignore, disregard, scratch, strike, blame, cost, hit, hurt, beat,
    quit""")
EXCLAMATION = any_of("""bless, damn, sod, screw, god, gosh, wow, ugh, shame, pity, funny, weird, odd, strange,
    glad, sorry, sure, good, great, nice, hi, hello, hey, man, mate, morning, night, no, yes""")
OTHER_CLOSED = any_of("""half, twice, such, quite, not, never, just, even, still, maybe, perhaps, again,
    always, often, here, there, it, me, than, though, although, through, during, around, past, near, along,
    across, outside, inside, without, despite, except, worth, only, yesterday, next, last, january, february,
    march, april, may, june, july, august, september, october, november, december""")
# The endings of words that are not the plain form of a verb.
INFLECTED = any_of(r"""\w+[aeiouy]\w*ing, \w*ying, [^r]\w+ly, \w+[^s]s,
    \w{3,}(?:ever|how|while|where|ical|ous|ful|less|ward|ish|able|ible)""")
