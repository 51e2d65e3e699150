name: Dental practice

steps:
  - kind: service
  - kind: choice
    key: patient
    label: Patient
    ask: Is this for a new patient, or someone we've seen before?
    options:
      - key: new
        label: New patient
        aliases: [new patient, new patients, never been, first visit, first time]
        asked_as: [we have just moved here, I am new]
        notice: Please come ten minutes early, with a list of any medicines taken.
      - key: returning
        label: Been before
        aliases: [returning patient, existing patient, existing patients, been before, already registered, been with]
        asked_as: [I am a patient of yours, I came last year, returning, not been in years]
  - kind: choice
    key: pain
    label: Pain
    ask: Is there any pain or swelling at the moment?
    options:
      - key: none
        label: No pain
        aliases: [no pain, not in pain, not sore, not painful, nothing hurts, "doesn't hurt"]
        asked_as: [all fine, it is just routine]
      - key: some
        label: Some pain
        aliases: [some pain, mild pain, toothache, bit sore, bit of pain]
        asked_as: [it twinges now and then, a little sensitive, it hurts when I chew]
        priority: high
      - key: severe
        label: Severe pain or swelling
        aliases:
          [severe pain, terrible pain, unbearable, agony, excruciating, swollen, knocked out, abscess, emergency,
           severe toothache, terrible toothache, swelling, killing me]
        asked_as: [it is so bad that I can't sleep, it hurts a lot, really bad, very bad]
        notice: >-
          I can't give medical advice, so I'm alerting the team. If it becomes hard to breathe or swallow,
          call your local emergency number.
        escalate: true
        priority: urgent
  - kind: contact
    phone: required
  - kind: slots
  - kind: confirm

wording:
  ask_service: What kind of appointment do you need?
  ask_attendee: What's the patient's name?
  row_for: Patient's name

sample_questions:
  - What are your prices?
  - When are you open?

safety:
  - phrases:
      - "can't breathe"
      - cannot breathe
      - hard to breathe
      - trouble breathing
      - "can't swallow"
      - cannot swallow
      - hard to swallow
      - trouble swallowing
      - "won't stop bleeding"
      - "bleeding won't stop"
      - broken jaw
      - chest pain
      - overdose
    advice: Call your local emergency number or go to an emergency department now. Please don't wait for a reply here.

starter:
  hours: {mon-fri: ["08:30-12:30", "13:30-17:30"]}
  booking: {step_minutes: 15, horizon_days: 240, cutoff_hours: 24}
  resources:
    - {key: chair, name: Chair, count: 2}
  services:
    - key: check-up
      name: Check-up
      minutes: 30
      needs: [chair]
      recall_days: 182
      aliases: [checkup, exam, examination]
      asked_as: [I haven't seen a dentist for a while, I want my teeth looked at]
    - key: hygiene
      name: Hygiene visit
      minutes: 30
      needs: [chair]
      recall_days: 182
      aliases: [hygienist, hygiene, cleaning, scale and polish]
      asked_as: [I want my teeth cleaned]
    - key: problem
      name: Problem visit
      minutes: 30
      needs: [chair]
      aliases: [filling, broken tooth, chipped tooth]
      asked_as: [my tooth hurts, I have a toothache, my crown came off]

examples:
  - name: By chips
    chat:
      - {tap: book, step: service}
      - {tap: "service:check-up", step: patient}
      - {tap: "answer:patient:new", step: pain, hear: ten minutes early}
      - {tap: "answer:pain:none", step: contact}
      - {say: "Sam Taylor, sam@example.com, 0113 496 0123", step: slots}
      - {tap: "Tue 9 Mar, 08:30", step: confirm}
      - {tap: confirm, step: done}
      - {wait_days: 190}
    booked: [check-up 2027-03-09 08:30]
    mailed: [recall to sam@example.com]

  - name: Two children under one email
    chat:
      - {say: "I'd like to book check-ups for my two kids, Leo and Emma", step: patient, hear: one at a time}
      - {say: they've been before, step: pain}
      - {say: "no", step: contact}
      - {say: "Sam Taylor, sam@example.com, 0113 496 0123", step: slots}
      - {say: Thursday at 4, step: confirm, hear: for Leo}
      - {say: "yes", step: done, hear: the same for Emma}
      - {say: yes please, step: patient}
      - {tap: Been before, step: pain}
      - {tap: No pain, step: slots, hear: Thursday}
      - {say: "4:30", step: confirm, hear: for Emma}
      - {say: "yes", step: done}
      - {say: I need to cancel, step: booking, hear: Which one}
      - {say: "Leo's", step: confirm, hear: cancel Check-up for Leo}
      - {say: "yes", step: done}
    booked: [check-up 2027-03-11 16:30 with anyone for Emma]

  - name: No medical advice, and severe pain alerts the team
    chat:
      - {say: "how many painkillers can I take?", step: none, hear: medical advice}
      - {say: "I'm in agony and my cheek is swollen", hear: alerting the team}
    status: escalated

  - name: Swelling raises the alarm at any step, unless it is denied
    chat:
      - {say: "Book a check-up, existing patient", step: pain}
      - {say: "yes", step: pain, hear: closest}
      - {say: no pain or swelling, step: contact}
      - {say: "I don't have any swelling. Sam Taylor", step: contact, hear: "What's your email"}
      - {say: swelling, hear: alerting the team}
    status: escalated

  - name: Too late to cancel
    chat:
      - {say: "Book a check-up today at 3, existing patient, no pain", step: contact}
      - {say: "Sam Taylor, sam@example.com, 0113 496 0123", step: confirm}
      - {say: "yes", step: done}
      - {say: cancel my appointment, step: none, hear: too close}
    booked: [check-up 2027-03-08 15:00]
