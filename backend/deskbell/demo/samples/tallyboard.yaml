slug: tallyboard
name: Tallyboard
template: support
timezone: Europe/Amsterdam
locale: en-GB
currency: EUR
owner_email: owner@example.com
hours: {mon-fri: ["08:00-18:00"]}
widget: {color: "#6d28d9"}
services:
  - {key: call, name: Support call, minutes: 30, price: "0", remote: true, aliases: [screen share]}
helpdesk:
  products:
    - {key: reports, name: Reports}
  tools:
    # The demo points these at its own port.
    - key: export_status
      name: Check the export
      description: Says whether one of the customer's exports is done, failed, too_large or unknown.
      url: http://127.0.0.1:8000/samples/tallyboard/tools
      risk: low
      input: {export_id: text}
      output: {state: text}
    - key: retry_export
      name: Run the export again
      description: Runs an export again, replacing its file.
      url: http://127.0.0.1:8000/samples/tallyboard/tools
      risk: high
      products: [reports]
      input: {export_id: text}
  runbooks:
    - key: failed-export
      name: An export timed out
      cause: The export server was too busy to finish it.
      product: reports
      error_codes: [EXP-504]
      phrases: [export failed, export fails, export is failing]
      steps:
        - {key: which, ask: "Which export is it? Its number looks like EX-1042.", save_as: export_id, like: EX-1042}
        - key: status
          tool: export_status
          branches:
            - {when: {state: failed}, next: retry}
            - {when: {state: too_large}, next: shorten}
            - {when: {state: done}, next: download}
          next: give-up
        - {key: retry, tool: retry_export}
        - key: completes
          verify: Export {export_id} completes.
          event: export.completed
          expect: {export_id: "{export_id}"}
          minutes: 5
        - key: shorten
          instruct: Export a shorter period.
          steps: [Open the report., Set its dates to a single quarter., Choose Export.]
          otherwise: give-up
        - key: download
          instruct: It has finished since, so download it again.
          steps: [Reload the Exports page., "Choose Download beside {export_id}."]
        - {key: give-up, escalate: "Look up {export_id}, and run it by hand with no time limit."}
