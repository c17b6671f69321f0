// Starts the page, which is src/web/page.rs.

try {
  const page = await import(new URL("page.js", import.meta.url).href);
  await page.default();
} catch (error) {
  const loading = document.getElementById("loading");
  if (loading) loading.textContent = `The page could not start, so reload it. ${error}`;
}

export {};
