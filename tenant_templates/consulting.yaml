name: Consulting and advice

steps:
  - kind: service
  - kind: text
    key: goal
    label: Topic
    ask: In a sentence or two, what would you like help with?
    takes_the_story: true
  - kind: choice
    key: size
    label: Team size
    ask: How many people work in your organisation?
    optional: true
    options:
      - {key: solo, label: Just me, aliases: [freelancer, sole trader, self-employed], asked_as: [I work alone, one]}
      - {key: small, label: Up to 50, aliases: [small team, small business, startup], asked_as: [about ten of us, a dozen]}
      - {key: large, label: More than 50, aliases: [large company, enterprise], asked_as: [several hundred, thousands]}
  - kind: contact
  - kind: slots
  - kind: confirm

wording:
  ask_service: Which kind of meeting would you like?
  chip_book: Book a call
  booked: You're booked! Speak to you on {when}.

sample_questions:
  - What do you offer?
  - What do you charge?

safety:
  - phrases: [chest pain, "can't breathe", cannot breathe, kill myself, end my life, suicidal]
    advice: If anyone is in danger, call your local emergency number now. Please don't wait for a reply here.

starter:
  hours: {mon-fri: ["09:00-17:00"]}
  booking: {step_minutes: 30, notice_hours: 12}
  services:
    - key: intro
      name: Introductory call
      minutes: 30
      buffer_after: 15
      remote: true
      aliases: [intro, intro call, discovery call, first call]
    - key: workshop
      name: Strategy session
      minutes: 90
      buffer_after: 15
      remote: true
      approval: true
      aliases: [strategy, workshop]

examples:
  - name: By chips
    chat:
      - {tap: book, step: service}
      - {tap: "service:intro", step: goal}
      - {say: We need to rethink our pricing before the autumn, step: size}
      - {tap: "answer:size:small", step: contact}
      - {say: "Sam Taylor, sam@example.com", step: slots}
      - {tap: "Tue 9 Mar, 09:00", step: confirm, hear: Online}
      - {tap: confirm, step: done}
    booked: [intro 2027-03-09 09:00]

  - name: A request is approved, and moving it asks again
    chat:
      - {say: "can I book a strategy session on Thursday at 10?", step: goal}
      - {say: Customers cancel after a month and we do not know why, step: size}
      - {say: just me, step: contact}
      - {say: "Sam Taylor, sam@example.com", step: confirm, hear: send the request}
      - {say: "yes", step: done, hear: passed on your request}
      - {owner: {does: approve}, hear: approved}
      - {say: "can we move it to Friday at 2?", step: confirm, hear: gives up the old time}
      - {say: yes move it, step: done, hear: passed on your request}
      - {say: "when is my appointment?", hear: Friday 12 March at 14:00 is waiting}
    booked: [workshop 2027-03-12 14:00]

  - name: Another chat's booking is not shown
    chat:
      - {say: I need to reschedule my appointment, step: none, hear: Shall I ask them}
      - {say: sam@example.com, step: none, hear: "can't send email"}
