// Banners and toasts. Their live regions are always there, since one that appears with its text is not read out.
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Session } from "../client/session";
import { fill, strings } from "../shared/strings";
import { Button, Icon, IconButton, type IconName } from "./Icon";
import { focusChat } from "./keyboard";

const TOAST_SECONDS = 12;

function Banner({ icon, children }: { icon: IconName; children: ComponentChildren }) {
  return (
    <p class={`banner ${icon}`}>
      <Icon name={icon} />
      {children}
    </p>
  );
}

function Call({ phone }: { phone: string }) {
  return <a href={`tel:${phone.replace(/[^+\d]/g, "")}`}>{fill(strings.call, { phone })}</a>;
}

interface Props {
  session: Session;
  /** The header then has the case's Cancel, as an icon. */
  isNarrow: boolean;
  onReview(): void;
}

export function Banners({ session, isNarrow, onReview }: Props) {
  const { conversation, turn, identity, shell } = session;
  const { phone, agent } = shell.appearance;
  const running = !turn?.staffed && turn?.case;
  const isAgentOff = conversation?.agentIsOff || (!agent && turn?.mode === "agent" && !turn.case);

  function cancel() {
    session.cancelCase();
    focusChat(shell.root);
  }

  return (
    <div role="status">
      {running && !isNarrow && (
        <Banner icon="wrench">
          <b>{fill(strings.case, { title: running.title })}</b>
          <button type="button" aria-label={strings.cancelCase} onClick={cancel}>
            {strings.cancel}
          </button>
        </Banner>
      )}
      {running && (
        <Banner icon="clock">
          {turn.mode === "ticket_review" ? strings.notFiled : strings.waitingFor[running.waiting_for]}
          {turn.mode === "ticket_review" && (
            <button type="button" aria-haspopup="dialog" onClick={onReview}>
              {strings.review}
            </button>
          )}
        </Banner>
      )}
      {turn?.status === "escalated" && !turn.staffed && (
        <Banner icon="person">
          <span>
            {strings.escalated} {phone && <Call phone={phone} />}
          </span>
        </Banner>
      )}
      {isAgentOff && <Banner icon="warning">{strings.agentOff}</Banner>}
      {(identity.isRefused || conversation?.live.isLost) && (
        <Banner icon="warning">{identity.isRefused ? strings.signedOut : strings.reconnecting}</Banner>
      )}
    </div>
  );
}

export function Toast({ session }: { session: Session }) {
  const { toast, isOpen } = session;
  useEffect(() => {
    if (!toast || !isOpen) return;
    const timer = setTimeout(() => session.notify(), TOAST_SECONDS * 1000);
    return () => clearTimeout(timer);
  }, [toast, isOpen]);

  function dismiss() {
    session.notify();
    focusChat(session.shell.root);
  }

  return (
    <div role="status">
      {toast && (
        <div class="toast">
          <p>{toast.text}</p>
          <IconButton icon="close" label={strings.dismiss} onClick={dismiss} />
        </div>
      )}
    </div>
  );
}

/** Stands in for something that has not loaded. `phone` is the other way to reach the business. */
export function Waiting({ error, phone, retry }: { error?: string; phone?: string | null; retry?(): void }) {
  return (
    <div class="waiting" role="status">
      <p>{error || strings.loading}</p>
      {error && retry && <Button label={strings.retry} run={retry} />}
      {error && phone && <Call phone={phone} />}
    </div>
  );
}
