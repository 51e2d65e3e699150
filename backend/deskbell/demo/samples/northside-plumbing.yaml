slug: northside-plumbing
name: Northside Plumbing
template: trades
timezone: America/Chicago
locale: en-US
currency: USD
owner_email: owner@example.com
address: 410 Foundry Avenue, Minneapolis
phone: (612) 555-0142
service_area: [Minneapolis, Saint Paul, St Paul, St. Paul, "554", "551"]
hours: {mon-fri: ["08:00-18:00"], sat: ["08:00-14:00"]}
booking: {step_minutes: 30, notice_hours: 2, horizon_days: 45}
widget: {color: "#1d4ed8"}
staff:
  - {key: dale, name: Dale}
  - {key: rosa, name: Rosa}
resources:
  - {key: van, name: Van, count: 2}
services:
  - key: leak
    name: Leak repair
    description: Faucets, traps, supply lines and pipes, found and fixed.
    minutes: 60
    price: "129.00"
    travel_minutes: 30
    arrival_window: 120
    needs: [van]
    approval: true
    aliases: [leak]
    asked_as: [my sink is leaking, the faucet keeps dripping, there is water coming from a pipe]
  - key: drain
    name: Drain cleaning
    description: Sinks, showers and toilets, cleared without harsh chemicals.
    minutes: 60
    price: "149.00"
    travel_minutes: 30
    arrival_window: 120
    needs: [van]
    approval: true
    aliases: [clog, blocked drain, blockage]
    asked_as: [the toilet won't flush, the shower drains slowly, my sink is backed up]
  - key: heater
    name: Water heater repair
    description: Tank and tankless, gas and electric.
    minutes: 90
    price: "189.00"
    travel_minutes: 30
    arrival_window: 120
    needs: [van]
    approval: true
    aliases: [water heater, boiler]
    asked_as: [we have no hot water, the shower runs cold]
  - key: estimate
    name: Estimate visit
    description: For remodels and replacements. You get a written price.
    minutes: 30
    price: "0"
    travel_minutes: 30
    arrival_window: 120
    needs: [van]
    approval: true
    aliases: [estimate, quote]
    asked_as: [we are planning a new bathroom]
examples:
  - name: A window, a postcode, a van with its technician, and the owner's approval
    chat:
      - {say: "do you cover Saint Paul?", hear: "Yes, we cover Saint Paul"}
      - {say: "my sink is leaking, no rush", step: address}
      - {say: "14 Elm St, Duluth 55802", step: address, hear: area we cover}
      - {say: "sorry, it's 16 Oak St", step: address}
      - {say: "55401", step: photo}
      - {tap: Skip, step: contact}
      - {say: "Sam Taylor, sam@example.com, 612 555 0199", step: slots, hear: "8:00 AM–10:00 AM"}
      - {say: Wednesday at 11, step: confirm, hear: between 10:00 AM and 12:00 PM}
      - {say: "yes", step: done, hear: passed on your request}
      - {owner: {does: approve}, hear: "You're booked"}
    booked: [leak 2027-03-10 10:00 with Dale]
    mailed: [confirmation to sam@example.com]
