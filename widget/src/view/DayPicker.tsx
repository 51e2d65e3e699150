import { useState } from "preact/hooks";
import type { Conversation } from "../client/conversation";
import type { Chip, Week } from "../client/types";
import { fill, strings } from "../shared/strings";
import { useLoaded } from "./hooks";
import { IconButton } from "./Icon";
import { Waiting } from "./Notices";
import { Sheet } from "./Sheet";

interface Props {
  conversation: Conversation;
  onPick(time: Chip): void;
  onClose(): void;
}

export function DayPicker({ conversation, onPick, onClose }: Props) {
  const [from, setFrom] = useState("");
  const { value: week, ...loading } = useLoaded(from, () =>
    conversation.call<Week>(from ? `/days?from=${from}` : "/days"),
  );
  return (
    <Sheet title={strings.pickDay} onClose={onClose}>
      <div class="picker">
        {week ? <WeekView week={week} onPick={onPick} onTurn={setFrom} /> : <Waiting {...loading} />}
      </div>
    </Sheet>
  );
}

function WeekView({
  week,
  onPick,
  onTurn,
}: {
  week: Week;
  onPick(time: Chip): void;
  onTurn(from: string): void;
}) {
  const [date, setDate] = useState("");
  const free = week.days.filter(({ times }) => times.length);
  const chosen = free.find((day) => day.date === date) ?? free[0];
  // Not `disabled`, which would drop the focus on reaching the last week.
  const turnTo = (from: string | null) => ({ "aria-disabled": !from, onClick: () => from && onTurn(from) });

  return (
    <>
      <div class="week">
        <IconButton icon="left" label={strings.previousWeek} {...turnTo(week.previous)} />
        <p aria-live="polite">{week.title}</p>
        <IconButton icon="right" label={strings.nextWeek} {...turnTo(week.next)} />
      </div>
      <fieldset class="days" aria-label={strings.days}>
        {week.days.map((day) => (
          <button
            key={day.date}
            type="button"
            disabled={!day.times.length}
            aria-pressed={day === chosen}
            title={day.times.length ? day.label : fill(strings.fullDay, { day: day.label })}
            onClick={() => setDate(day.date)}
          >
            {day.weekday} <b>{day.day}</b>
          </button>
        ))}
      </fieldset>
      <p class="chosen-day" aria-live="polite">
        {chosen?.label ?? strings.fullWeek}
        {chosen && week.zone && <small>{fill(strings.zone, { zone: week.zone })}</small>}
      </p>
      {chosen && (
        <fieldset
          key={chosen.date}
          class="times"
          aria-label={chosen.label}
          style={{ "--letters": Math.max(...chosen.times.map(({ label }) => label.length)) }}
        >
          {chosen.times.map((time) => (
            <button
              key={time.id}
              type="button"
              class="chip"
              onClick={() => onPick({ id: time.id, label: `${chosen.label}, ${time.label}` })}
            >
              {time.label}
            </button>
          ))}
        </fieldset>
      )}
    </>
  );
}
