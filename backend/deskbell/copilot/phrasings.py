"""How people word the common commands. A group's name is a field of the tool."""

from deskbell.copilot.questions import TICKET

POLITENESS = (
    r"^(?:(?:hi|hey|ok|okay|please|pls|now|just|(?:can|could|would) you)[, ]+)+"
    r"|(?:[, ]+(?:please|pls|thanks|thx))?[?.! ]*\Z"
)

PAST = r"\b(?:was|were|did|had|came|yesterday|last)\b"

_T = TICKET.replace(r"(\d", r"(?P<ticket>\d")
_OTHER = TICKET.replace(r"(\d", r"(?P<other>\d")
_SEVERAL = rf"(?P<tickets>{TICKET}(?:(?:,|,? and) {TICKET})+)"
_A_TICKET = rf"(?:{_T}|a ticket)"
_SHOW = (
    r"(?:(?:(?:show|list|get|give|display|find|see|view|check for|look for)(?: me)?|are there|do we have"
    r"|what are) )?(?:any |all )?(?:the |our )?"
)
_PRIORITY = r"(?P<priority>p[1-4])"
_URGENCY = r"(?P<priority>urgent|high|normal|medium|low)(?:[ -]priority)?"
_STATUS = r"(?P<status>open|in[ _]progress|resolved|closed)"
_STANDING = r"(?P<status>open|in[ _]progress|resolved|closed|escalated|unfinished|overdue)"
_WIKI = r"(?:the |our )?(?:wiki|knowledge(?: base)?|kb|faq)"
_NO_CLAUSE = r"(?!.*\b(?:and|then|if|who\w*|some\w+|any\w+)\b)"
_NAME = rf"(?P<assignee>[^\s,;]+@[^\s,;]+|{_NO_CLAUSE}[\w'-]+(?: [\w'-]+)?)"

PHRASINGS = {
    "view_ticket": (
        rf"(?:(?:show|open|view|get|display|look up|pull up)(?: me)? )?{_T}",
        rf"(?:tell me about|what(?:'s| is)(?: the status of)?) {_T}",
        rf"(?:who has|who owns|what(?:'s| is) (?:happening|going on) with|status of) {_T}",
        r"(?:show|view)(?: me)? a ticket",
    ),
    "list_tickets": (
        rf"{_SHOW}(?:(?P<mine>my) )?(?:{_STANDING} )?(?:{_PRIORITY} )?tickets",
        rf"(?:(?:which|what) tickets are|what(?:'s| is)) (?:still )?(?:{_STANDING}|{_PRIORITY})",
        rf"{_SHOW}(?:{_STANDING} )?tickets assigned to {_NAME}",
        rf"{_SHOW}(?P<assignee>unassigned) tickets",
        rf"{_SHOW}(?P<assignee>(?!tomorrow|\w+day)\w+)'s (?:{_STANDING} )?tickets",
        rf"how many (?:{_STANDING} )?(?:{_PRIORITY} )?tickets(?: are there| do we have)?",
        rf"{_SHOW}{_PRIORITY}'?s",
        rf"{_SHOW}{_URGENCY} tickets",
        rf"(?:is )?anything {_URGENCY}",
        rf"{_SHOW}(?P<status>escalations)",
    ),
    "list_milestones": (rf"{_SHOW}(?:milestones|sprints)",),
    "update_ticket": (
        rf"(?:set|make|change|mark|raise|lower|bump|move) (?:the )?(?:(?:priority|status) (?:of|on) )?{_T}"
        rf"(?:(?:'s)? (?:priority|status))?(?: up| down)? (?:to |as |an? )?(?:priority )?"
        rf"(?:{_PRIORITY}|{_STATUS})",
        rf"(?P<status>close|resolve|re-?open) {_T}",
        rf"(?:(?:set|make|mark) )?{_T}(?:(?:'s)? priority)? (?:is |to |as )?{_URGENCY}",
    ),
    "bulk_update_tickets": (
        rf"(?P<status>close|resolve|re-?open) {_SEVERAL}",
        rf"(?:set|make|mark) {_SEVERAL} (?:to |as )?(?:{_PRIORITY}|{_STATUS})",
        rf"(?:(?:re)?assign|give|hand) {_SEVERAL} to {_NAME}",
    ),
    "assign_ticket": (
        rf"(?:(?:re)?assign|give|hand) {_A_TICKET}(?: (?:over )?to {_NAME})?",
        rf"(?P<assignee>unassign) {_T}",
    ),
    "link_tickets": (
        rf"link {_T} (?:to|with|and) {_OTHER}",
        rf"mark {_T} as a (?P<kind>duplicate) of {_OTHER}",
    ),
    "comment_on_ticket": (rf"(?:add a )?(?:comment|note) (?:on|to) {_A_TICKET}(?: ?: ?(?P<text>.+))?",),
    "clone_ticket": (rf"(?:clone|copy) {_A_TICKET}",),
    "create_ticket": (r"(?:(?:create|add|open|file|write) a(?: new)?|new) ticket(?: ?: ?(?P<title>.+))?",),
    "find_duplicates": (
        rf"(?:{_SHOW}|is there a )(?:duplicates?|dupes?)(?: (?:of|for) {_T})?",
        rf"(?:is|does) {_T} (?:a|have any|have) duplicates?",
    ),
    "summarize_ticket": (rf"(?:summari[sz]e|sum up) {_A_TICKET}",),
    "analyse_design": (rf"analy[sz]e (?:the design of )?{_T}",),
    "suggest_stories": (rf"suggest (?:some )?stories(?: from {_WIKI})?",),
    "split_ticket": (rf"(?:split|break down) {_A_TICKET}(?: into stories)?",),
    "write_criteria": (rf"(?:write|draft) (?:the )?(?:acceptance )?criteria for {_A_TICKET}",),
    "suggest_priority": (rf"suggest (?:a |the )?priority for {_A_TICKET}",),
    "search_knowledge": (
        rf"(?:search|check) {_WIKI}(?: (?:for|about) {_NO_CLAUSE}(?P<query>.+))?",
        rf"what does {_WIKI} say (?:about|on) (?P<query>.+)",
    ),
    "search_tickets": (
        r"search (?:the )?tickets",
        rf"(?:search|find)(?: the| for)? tickets (?:for|about|mentioning) "
        rf"{_NO_CLAUSE}(?P<query>\S+(?: \S+)?)",
    ),
}

ABOUT_A_DAY = {
    "list_bookings": (
        r"(?:what(?:'?s| is| was| (?:do|did) (?:we|i) have| have we got)|who(?:'s| is| was| came)|anything)"
        r"(?: on| booked| coming| happening)?(?: in| for)?",
        r"(?:how many|what|which) (?:bookings|appointments)(?: (?:do|did) we have| are there| were there)?",
        r"what(?:'s| is| was) (?P<staff>.+) doing",
        r"what (?:does|did|has) (?P<staff>.+) (?:have|got)(?: on| booked)?",
        rf"{_SHOW}(?:(?P<staff>.+)'s |'?s )?(?:bookings|appointments|schedule|diary|calendar)(?: for)?",
        rf"{_SHOW}(?:bookings|appointments) (?:for|with) (?P<staff>.+?)(?: for)?",
    ),
    "find_times": (
        rf"{_SHOW}(?:a )?(?:free |open )?(?:times?|slots?) for (?:an? )?(?P<service>.+?)"
        r"(?: with (?P<staff>.+))?",
        r"(?:when )?is (?P<staff>.+) free(?: for (?:an? )?(?P<service>.+))?",
    ),
    "block_time": (r"block(?: out| off)?(?: time)?(?: for (?P<staff>.+))?",),
}
"""Of what is left when the days have been taken out."""

LOOSELY = {
    "view_ticket": (r"(?:show|open|view) (?P<ticket>\d{1,9})",),
    "update_ticket": (
        r"(?P<status>close|resolve|re-?open) (?P<ticket>\d{1,9})",
        rf"(?:mark |set )?{_T} (?:is |as )?(?:{_PRIORITY}|{_STATUS})",
        rf"(?:mark |set )?{_T} (?:is |as )?(?P<status>done|fixed|sorted)",
    ),
    "assign_ticket": (rf"(?:re)?assign {_T} {_NAME}",),
    "comment_on_ticket": (rf"(?:add a )?(?:comment|note)(?: on| to)? {_T}[ ,:-]+(?P<text>.+)",),
    "create_ticket": (
        rf"(?:(?:create|add|open|file|make)(?: a)?(?: new)?|new) ticket[ ,:-]+(?:for |about )?"
        rf"{_NO_CLAUSE}(?P<title>.+)",
    ),
    "list_tickets": (
        rf"{_SHOW}(?P<status>new) tickets",
        r"what (?P<status>needs) (?:doing|(?:my )?attention)",
    ),
    "search_tickets": (
        rf"{_SHOW}(?!\w+day|today|tomorrow|close|delete)(?P<query>\w+) tickets",
        rf"{_SHOW}tickets (?:about|on) (?P<query>\S+(?: \S+)?)",
        rf"search (?:for )?{_NO_CLAUSE}(?P<query>.+)",
    ),
}
"""These may be misreadings, so they are tried only when no model answers."""

LOOSELY_ABOUT_A_DAY = {
    "list_bookings": (r"(?:and|what about|how about)? ?(?P<staff>.*)",),
    "find_times": (
        rf"{_SHOW}(?:(?:free|open) (?:times?|slots?)|slots|gaps|availability)(?: for)?",
        r"(?:is anyone|who(?:'?s| is)|what(?:'?s| is)) free(?: for (?:an? )?(?P<service>.+))?",
    ),
    "block_time": (
        r"close(?: the)? (?:shop|salon|office|studio|practice|clinic|business)|we(?:'re| are) closed",
    ),
}
