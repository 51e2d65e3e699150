name: Software and product support

help_first: true

steps:
  - kind: service
  - kind: text
    key: topic
    label: Topic
    ask: What would you like to cover on the call?
    optional: true
  - kind: contact
  - kind: slots
  - kind: confirm

wording:
  greeting: Hi! I'm the automated assistant at {business}. I can answer questions, help you fix a problem, or book a call with the team.
  chip_book: Book a call
  booked: You're booked! Speak to you on {when}.

starter:
  hours: {mon-fri: ["09:00-17:00"]}
  booking: {step_minutes: 30, notice_hours: 2, horizon_days: 30}
  services:
    - {key: call, name: Support call, minutes: 30, remote: true, aliases: [screen share, video call, demo, walkthrough]}
  helpdesk:
    products:
      - {key: app, name: App}
    runbooks:
      - key: sign-in
        name: Trouble signing in
        product: app
        phrases: ["can't log in", cannot log in, "can't login", "can't sign in", cannot sign in, unable to log in, login fails]
        steps:
          - key: what-happens
            ask: What happens when you try?
            options:
              - {label: My password is refused, aliases: [wrong password, password], next: reset}
              - {label: The page reloads or hangs, aliases: [reloads, hangs, nothing], next: browser}
              - {label: Something else, next: give-up}
          - key: reset
            instruct: Reset your password.
            steps:
              - Choose the link for a forgotten password on the sign-in page.
              - Open the email that follows. It may be in your spam folder.
              - Choose a new password, and sign in with it.
          - key: browser
            instruct: Rule out your browser.
            steps: [Open a private window., Sign in there.]
          - key: give-up
            escalate: Check whether the account exists, is locked, or signs in some other way.

examples:
  - name: A runbook fixes it
    chat:
      - {tap: Get help, hear: going wrong}
      - {say: "I can't log in since this morning", hear: What happens}
      - {say: it says wrong password, hear: Reset your password}
      - {say: "that worked, thanks", hear: works now}

  - name: The runbook runs out
    chat:
      - {tap: Get help}
      - {say: cannot sign in}
      - {tap: The page reloads or hangs, hear: Rule out your browser}
      - {say: same thing, hear: Shall I draft a ticket}
      - {tap: Talk to a person}
    status: escalated

  - name: A ticket is filed only by its button
    chat:
      - {say: "please open a ticket, the invoice shows our old address", hear: Agent mode}
      - {say: "yes", hear: When did it start}
      - {say: since we moved in May}
      - {say: "Sam Taylor, sam@example.com", hear: Nothing is filed}
      - {say: "yes", hear: Nothing is filed}
      - {tap: File it, hear: T-1}

  - name: A call
    chat:
      - {tap: Book a call, step: topic}
      - {say: Moving our data over, step: contact}
      - {say: "Sam Taylor, sam@example.com", step: slots}
      - {say: wednesday at 10, step: confirm, hear: Moving our data over}
      - {tap: confirm, step: done}
    booked: [call 2027-03-10 10:00]
