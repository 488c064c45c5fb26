const TIMEOUT = 15000;

// Resolves to {status, body}. Status 0 is anything that is not the API's own reply: no network, a redirect, a portal.
export async function call(method, path, body) {
  try {
    const response = await fetch(`/api/v1/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "",
      },
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT),
    });
    if (response.type === "opaqueredirect") return { status: 401, body: {} };
    return { status: response.status, body: await response.json() };
  } catch {
    return { status: 0, body: {} };
  }
}
