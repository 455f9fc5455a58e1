// The token of this tab, and the dialog that asks for it.
import { byId, byIdAs, onSubmit } from "./dom.js";

const KEY = "tablesalt-token";
const dialog = byIdAs("token-dialog", HTMLDialogElement);
const input = byIdAs("token", HTMLInputElement);
const signOut = byId("sign-out");

export function token() {
  return sessionStorage.getItem(KEY);
}

/**
 * The answer reloads the page, whose view is in the URL. Until then, whoever asked waits.
 * @returns {Promise<never>}
 */
export function askForToken() {
  if (!dialog.open) {
    byId("token-error").textContent = token() ? "That token is unknown or has been revoked." : "";
    dialog.showModal();
  }
  return new Promise(() => {});
}

onSubmit("token-form", () => {
  sessionStorage.setItem(KEY, input.value.trim());
  location.reload();
});

// Nothing works without a token, so Escape does not dismiss the question.
dialog.addEventListener("close", () => dialog.showModal());

signOut.hidden = !token();
signOut.addEventListener("click", () => {
  sessionStorage.removeItem(KEY);
  location.reload();
});
