name: Garage

steps:
  - kind: service
  - kind: text
    key: vehicle
    label: Vehicle
    ask: What's the vehicle? Its make, model and year are enough.
    like: 2015 Honda Civic
  - kind: text
    key: symptom
    label: Symptom
    ask: Have you noticed anything, such as a noise, a smell or a warning light?
    optional: true
    takes_the_story: true
  - kind: contact
    phone: required
  - kind: slots
  - kind: confirm

wording:
  ask_service: What does your vehicle need?
  chip_book: Book my car in
  booked: You're booked! Please bring the vehicle on {when}.

sample_questions:
  - What do you charge?
  - When are you open?

safety:
  - phrases:
      [brakes failed, brakes have failed, "brakes don't work", "brakes aren't working", pedal goes to the floor,
       steering failed, "can't steer"]
    advice: Don't drive it. If you are on the road, stop somewhere safe, switch on the hazard lights and call for recovery.
  - phrases: [on fire, smoke coming, fuel leak, leaking fuel, leaking petrol, smell petrol, smell fuel, smell gasoline]
    advice: >-
      Switch off the engine and get everyone well away from the vehicle and the traffic. If there is smoke or fire,
      call your local emergency number.

starter:
  hours: {mon-fri: ["08:00-17:00"]}
  booking: {step_minutes: 30}
  resources:
    - {key: bay, name: Bay, count: 2}
  services:
    - {key: oil, name: Oil change, minutes: 30, needs: [bay], aliases: [oil]}
    - key: brakes
      name: Brake repair
      minutes: 90
      needs: [bay]
      aliases: [brakes, brake pads]
      asked_as: [it squeals when I stop, it grinds when I brake]
    - key: service
      name: Full service
      minutes: 180
      needs: [bay]
      aliases: [annual service, major service, servicing]
      asked_as: [my car is due for its service, I need my car serviced]
    - key: tyres
      name: Tyre fitting
      minutes: 60
      needs: [bay]
      aliases: [tyres, tires, puncture]
      asked_as: [I have a flat]
    - key: diagnosis
      name: Diagnosis
      minutes: 60
      needs: [bay]
      aliases: [diagnostic, engine light, warning light]
      asked_as:
        [my car makes a strange noise, the car won't start, the clutch is slipping, the engine overheats, it keeps stalling,
         the steering shakes, something is wrong with my car]

examples:
  - name: By chips
    chat:
      - {tap: book, step: service}
      - {tap: "service:oil", step: vehicle}
      - {say: 2018 Ford Focus, step: symptom}
      - {tap: skip, step: contact}
      - {say: "Sam Taylor, sam@example.com, 0113 496 0123", step: slots}
      - {tap: "Tue 9 Mar, 08:00", step: confirm}
      - {tap: confirm, step: done}
    booked: [oil 2027-03-09 08:00]

  - name: A symptom names no service and no day, and the vehicle is corrected
    chat:
      - {say: "I'd like to book a diagnosis", step: vehicle, hear: Diagnosis}
      - {say: "Honda Jazz, 2015", step: symptom}
      - {say: it started on Monday and is worse when I use the brakes, step: contact}
      - {say: "Sam Taylor, sam@example.com, 0113 496 0123", step: slots}
      - {say: Friday at 9, step: confirm, hear: Diagnosis on Friday}
      - {say: the vehicle is wrong, hear: "What's the vehicle"}
      - {say: "Honda Civic, 2015", hear: Vehicle to Honda Civic}
      - {say: and an oil change too, hear: Diagnosis + Oil change}
      - {say: "yes", step: done}
    booked: [diagnosis+oil 2027-03-12 09:00]

  - name: What the first message tells is not asked again
    chat:
      - {say: "my 2016 honda civic is making a weird rattling noise", step: contact, hear: Diagnosis}
      - {say: "Sam Taylor, sam@example.com, 0113 496 0123", step: slots}
      - {say: Friday at 9, step: confirm, hear: weird rattling noise}
      - {say: the vehicle is wrong, hear: "What's the vehicle"}
      - {visitor: Kim, say: "oil change at 1030 tomorrow", step: vehicle}
      - {visitor: Lee, say: "oil change for a 2017 civic please", step: symptom}

  - name: Failed brakes are not driven in
    chat:
      - {say: "my brakes failed, can I bring it in today?", step: none, hear: "Don't drive it"}
    status: escalated
