// What is inside the panel, and which sheet lies over it.
import { useRef, useState } from "preact/hooks";
import type { EarlierChat } from "../client/chats";
import { reviewOf } from "../client/review";
import type { Session } from "../client/session";
import type { Chip, Source } from "../client/types";
import { Composer } from "./Composer";
import { DayPicker } from "./DayPicker";
import { Header } from "./Header";
import { useMedia } from "./hooks";
import { focusChat } from "./keyboard";
import { EarlierChats, LeaveCase, type Leaving } from "./Leaving";
import { Messages } from "./Messages";
import { Banners, Toast } from "./Notices";
import { ReviewDialog } from "./Review";
import { SourceViewer } from "./Sources";

export function Chat({ session }: { session: Session }) {
  const { conversation, shell, turn } = session;
  const [asked, setSheet] = useState<"days" | "earlier" | Leaving | Source>();
  const [dismissed, setDismissed] = useState<string>();
  const isNarrow = useMedia("(width < 640px)");
  const review = conversation && reviewOf(conversation, (text) => session.notify(text));
  // A message that cannot be sent is dealt with in the chat, so the review steps aside for it.
  const isReviewing = review && review.id !== dismissed && !conversation.outbox.isStuck;
  const sheet = asked ?? (isReviewing && "review");
  const photoInput = useRef<HTMLInputElement>(null);
  const closeSheet = () => setSheet(undefined);
  const openReview = () => setDismissed(undefined);
  const choosePhoto = () => photoInput.current?.click();

  // A case can end by itself while the visitor is asked about leaving it.
  if (typeof asked === "object" && "to" in asked && !turn?.case) closeSheet();

  function choose(chip: Chip) {
    if (chip.opens === "days") return setSheet("days");
    if (chip.opens === "photo") return choosePhoto();
    if (chip.opens === "review") return openReview();
    closeSheet();
    session.sendChip(chip);
    focusChat(shell.root);
  }

  function sendPhoto({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    for (const photo of input.files ?? []) session.sendPhoto(photo);
    input.value = "";
    focusChat(shell.root);
  }

  function switchChat(chat?: EarlierChat) {
    if (turn?.case) return setSheet({ to: "chat", chat });
    session.switchChat(chat);
    queueMicrotask(() => focusChat(shell.root));
  }

  function switchMode() {
    if (turn?.case) setSheet({ to: "ask" });
    else session.switchMode(session.isAgent ? "ask" : "agent");
  }

  return (
    <>
      <div class="layout" inert={!!sheet}>
        <Header
          session={session}
          onChip={choose}
          onNewChat={() => switchChat()}
          onEarlier={() => setSheet("earlier")}
          onCancelCase={isNarrow ? () => setSheet({ to: "cancel" }) : undefined}
        />
        <Banners session={session} isNarrow={isNarrow} onReview={openReview} />
        <Messages session={session} isCovered={!!sheet} onChip={choose} onSource={setSheet} />
        {sheet !== "review" && <Toast session={session} />}
        <Composer session={session} onPhoto={choosePhoto} onSwitchMode={switchMode} />
        <input ref={photoInput} type="file" accept="image/*" multiple hidden onChange={sendPhoto} />
      </div>
      {conversation && sheet === "days" && (
        <DayPicker conversation={conversation} onPick={choose} onClose={closeSheet} />
      )}
      {conversation &&
        typeof sheet === "object" &&
        ("to" in sheet ? (
          <LeaveCase session={session} leaving={sheet} onClose={closeSheet} />
        ) : (
          <SourceViewer conversation={conversation} source={sheet} onClose={closeSheet} />
        ))}
      {sheet === "earlier" && <EarlierChats session={session} onPick={switchChat} onClose={closeSheet} />}
      {review && sheet === "review" && (
        <ReviewDialog session={session} review={review} onClose={() => setDismissed(review.id)} />
      )}
    </>
  );
}
