// Runs before anything is painted, in any browser however old. Where it cannot run at all, the
// page keeps its still pictures and the notice that scripts are blocked.
(function () {
  var status = document.querySelector(".page-status");
  if (!status.textContent) return;
  // Both came to Safari in 16.4, Firefox in 113 and Chrome in 102.
  if (window.DecompressionStream && "inert" in status) {
    status.textContent = "";
    document.documentElement.setAttribute("data-scripts", "");
  } else {
    status.textContent =
      "The widgets here are still pictures, because this browser is too old. " +
      "They need Safari or iOS 16.4, Firefox 114, Chrome or Edge 110, or a later one.";
  }
})();
