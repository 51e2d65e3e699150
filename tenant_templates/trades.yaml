name: Plumbing, heating and other trades

steps:
  - kind: service
  - kind: choice
    key: urgency
    label: Urgency
    ask: How urgent is it?
    options:
      - key: emergency
        label: Emergency
        aliases:
          [emergency, flooding, flooded, burst, bursted, water everywhere, water is everywhere, gushing, water pouring,
           water is pouring, pouring through, through the ceiling, through my ceiling, water coming through,
           water coming thru, water spraying, spraying water, sewage backing up, sewage is backing up,
           sewage backup, sewer backup, "can't stop the water", "can't turn off the water"]
        asked_as:
          [I need someone right now, water is pouring through the ceiling, right now, immediately, straight away,
           "it can't wait"]
        notice: >-
          Keep everyone away from anything that looks unsafe. If anyone is in danger, call your local emergency
          number.
        notices:
          - services_named: [gas leak]
            text: >-
              If you smell gas, leave the building now and leave the door open. Don't touch switches or light
              anything. From outside, call your gas emergency line or your local emergency number.
          - services_named: [electric, wiring, rewir, fuse, socket, power cut, lighting]
            text: >-
              Don't touch anything damaged, hot or wet. Switch off the power at the mains only if that is safe
              and dry.
          - services_named: [heating, boiler, furnace, radiator, heat pump, hot water]
            text: >-
              If the heating is off, keep one room warm and check on anyone very young, old or unwell. Never
              heat a room with an oven or a barbecue.
          - services_named: [leak, pipe, plumb, burst, flood, tap, faucet, toilet, water]
            text: >-
              If water is escaping, turn it off at the main valve and keep away from wet sockets and switches.
        escalate: true
        priority: urgent
      - key: soon
        label: In the next few days
        aliases: [soon, soonish, urgent, quite urgent, fairly urgent, next few days, next couple of days]
        asked_as: [soon please, as soon as you can, sometime this week, in a day or two, it can wait a day or two, today,
           today would be good, asap, as soon as possible]
        priority: high
      - key: flexible
        label: No rush
        aliases: [no rush, no hurry, not urgent, "isn't urgent", it can wait]
        asked_as: [whenever you can, any time is fine, I'm flexible, not very]
  - kind: address
    label: Address
    ask: What's the address of the job, with its postal code?
  - kind: photo
    label: Photo
    ask: A photo helps us bring the right parts. Would you like to add one?
    optional: true
  - kind: contact
    phone: required
  - kind: slots
  - kind: confirm

wording:
  ask_service: What do you need help with?
  ask_service_again: We can help with {services}. Which is closest?
  chip_book: Book a visit
  booked: You're booked! We'll be with you on {when}.

sample_questions:
  - Which areas do you cover?
  - What do you charge?

safety:
  - phrases:
      - smell gas
      - smells gas
      - smelling gas
      - smelt gas
      - smelled gas
      - gas smell
      - gas odour
      - gas odor
      - gas leak
      - gas is leaking
      - leaking gas
      - rotten eggs
    advice: >-
      If you smell gas, leave the building now and leave the door open. Don't touch switches or light anything.
      From outside, call your gas emergency line or your local emergency number.
  - phrases: [carbon monoxide alarm, monoxide detector, monoxide leak, monoxide poisoning, co alarm, co detector]
    advice: >-
      If a carbon monoxide alarm is sounding, or anyone feels dizzy or sick, get everyone into fresh air now and call
      your local emergency number. Don't go back in until you are told it is safe.
  - phrases: [sparking, sparks, electric shock, burning smell, smell burning, smoke coming, on fire, water in the fuse box]
    advice: >-
      Keep away from it. Switch off the power at the mains only if that is safe and dry. If there is smoke or fire,
      or anyone is hurt, get out and call your local emergency number.

starter:
  hours: {mon-fri: ["08:00-18:00"]}
  booking: {step_minutes: 30, notice_hours: 2}
  services:
    - key: leak
      name: Leak repair
      minutes: 60
      travel_minutes: 30
      arrival_window: 120
      approval: true
      aliases: [leak]
      asked_as:
        [my sink is leaking, the tap keeps dripping, there is water coming from a pipe, the toilet keeps running,
         there is a damp patch on the ceiling]
    - key: drain
      name: Blocked drain
      minutes: 60
      travel_minutes: 30
      arrival_window: 120
      approval: true
      aliases: [blockage, clog, unblock, unclog]
      asked_as: [the toilet won't flush, the shower drains slowly, my sink is backed up]
    - key: heating
      name: Heating repair
      minutes: 90
      travel_minutes: 30
      arrival_window: 120
      approval: true
      aliases: [boiler, furnace, water heater, no heating, no heat]
      asked_as: [we have no hot water, the radiators are cold]
    - key: quote
      name: Visit for a quote
      minutes: 30
      travel_minutes: 30
      arrival_window: 120
      approval: true
      aliases: [quote, estimate]
      asked_as: [we are planning a new bathroom, I need a new tap or faucet put in, we want a shower installed]

examples:
  - name: A dripping tap
    chat:
      - {say: "hi, my kitchen tap won't stop dripping", step: urgency}
      - {say: no rush, step: address}
      - {say: "14 Elm Road, Leeds LS6 2AB", step: photo}
      - {say: "don't have one", step: contact}
      - {say: "Sam Taylor, sam@example.com", step: contact, hear: phone}
      - {say: 0113 496 0123, step: slots}
      - {say: "not monday, after 2", step: slots, hear: Tue 9 Mar}
      - {say: wednesday at 3, step: confirm, hear: 14 Elm Road}
      - {say: "yep", step: done, hear: passed on your request}
      - {owner: {does: approve}, hear: between 14:00 and 16:00}
    booked: [leak 2027-03-10 14:00]

  - name: An emergency alerts the owner and carries on
    chat:
      - {tap: Book a visit, step: service}
      - {tap: Leak repair, step: urgency}
      - {tap: Emergency, step: address, hear: urgent}
      - {say: "14 Elm Road, Leeds LS6 2AB", step: photo}
      - {tap: Skip, step: contact}
      - {say: "Sam Taylor 0113 496 0123 sam@example.com", step: slots, hear: soonest}
      - {say: the first, step: confirm}
      - {say: "yes", step: done}
    booked: [leak 2027-03-08 10:00]
    status: escalated

  - name: Safety advice comes first
    chat:
      - {say: "I can smell gas near the boiler, can someone come tomorrow?", step: none, hear: leave the building}
    status: escalated

  - name: No smell of gas is no alarm
    chat:
      - {say: "I need a boiler repair. No gas smell, it's just cold. Not urgent", step: address}
      - {say: "when are you open?", step: address, hear: "08:00"}
      - {say: forget it, step: none}

  - name: An emergency in the first message
    chat:
      - {say: "my pipe burst, what do I do?", hear: main valve}
    status: escalated

  - name: No heating, and no idea how urgent that is
    chat:
      - {say: "the radiators are all cold, can someone take a look?", step: urgency, hear: Heating repair}
      - {say: dunno, step: urgency, hear: closest}
      - {say: "today!!", step: address}

  - name: Asking about emergencies is not having one
    chat:
      - {say: "do you do emergency call-outs?", step: none}
      - {say: "I need a leak repair, urgent but not an emergency", step: address}

  - name: A remark, a change of urgency, and a request that is declined
    chat:
      - {say: "I need a leak repair, no rush", step: address}
      - {say: "14 Elm Road, Leeds LS6 2AB", step: photo}
      - {tap: skip, step: contact}
      - {say: "Sam Taylor 0113 496 0123 sam@example.com", step: slots, hear: window}
      - {say: Tuesday at 11, step: confirm, hear: between 10:00 and 12:00}
      - {say: the water heater is in the garage by the way, step: confirm, hear: added that as a note}
      - {say: can I change the urgency, hear: How urgent}
      - {say: in the next few days, hear: Urgency to In the next few days}
      - {tap: Send request, step: done}
      - {say: "is my booking confirmed?", hear: waiting for}
      - {owner: {does: decline}, hear: "won't go ahead"}
