"use strict";
// Turns the frames that nndgui has drawn. It computes nothing.
const byId = (id) => document.getElementById(id);
const { slides, pictures } = JSON.parse(byId("content").textContent);
const FEW_FRAMES = 14;
const SLOW_MS = 900;
const QUICK_MS = 250;
let slideIndex = 0;
let frameIndex = 0;
let timer = null;

const frames = () => slides[slideIndex].frames;
const clamped = (index, list) => Math.max(0, Math.min(index, list.length - 1));

// The HTML was escaped when the page was written.
function fill(id, html) {
  const element = byId(id);
  if (element.shown === html) return;
  element.shown = element.innerHTML = html;
  for (const image of element.querySelectorAll("img")) {
    image.decoding = "sync";
    image.src = pictures[image.dataset.picture];
  }
}

// A button that is truly disabled would drop the keyboard's focus.
function disable(id, disabled) {
  byId(id).setAttribute("aria-disabled", disabled);
}

function showFrame(index) {
  frameIndex = clamped(index, frames());
  const frame = frames()[frameIndex];
  for (const [id, html] of Object.entries(frame)) fill(id, html);
  byId("question").hidden = !frame.answer;
  byId("question").open = false;
  byId("scrub").value = frameIndex;
  byId("scrub").setAttribute("aria-valuetext", byId("place").textContent);
  disable("back", frameIndex === 0);
  disable("forward", frameIndex === frames().length - 1);
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(playOn, frames().length > FEW_FRAMES ? QUICK_MS : SLOW_MS) : null;
  byId("play").textContent = byId("play").dataset[playing ? "pause" : "play"];
  for (const id of ["headline", "place"]) byId(id).setAttribute("aria-live", playing ? "off" : "polite");
}

function playOn() {
  showFrame(frameIndex + 1);
  if (frameIndex === frames().length - 1) setPlaying(false);
}

function togglePlaying() {
  if (!timer && frameIndex === frames().length - 1) showFrame(0);
  setPlaying(!timer);
}

function seek(index) {
  setPlaying(false);
  showFrame(index);
}

function showSlide(index) {
  setPlaying(false);
  slideIndex = clamped(index, slides);
  const slide = slides[slideIndex];
  byId("title").textContent = slide.title;
  byId("slides").selectedIndex = slideIndex;
  fill("about", slide.about);
  disable("previous", slideIndex === 0);
  disable("next", slideIndex === slides.length - 1);
  byId("demo").hidden = !frames().length;
  byId("timeline").hidden = frames().length < 2;
  if (frames().length) {
    fill("more", slide.more);
    byId("scrub").hidden = slide.asking; // it would tell how long the run is
    byId("scrub").max = frames().length - 1;
    showFrame(slide.opening);
  }
  scrollTo(0, 0);
}

// The address holds the slide's number, so that a teacher can link to it.
const goTo = (index) => { location.hash = clamped(index, slides) + 1; };
const followAddress = () => showSlide((parseInt(location.hash.slice(1)) || 1) - 1);

slides.forEach((slide, index) => byId("slides").add(new Option(`${index + 1}. ${slide.title}`)));
byId("slides").onchange = (event) => goTo(event.target.selectedIndex);
byId("previous").onclick = () => goTo(slideIndex - 1);
byId("next").onclick = () => goTo(slideIndex + 1);
byId("back").onclick = () => seek(frameIndex - 1);
byId("forward").onclick = () => seek(frameIndex + 1);
byId("play").onclick = togglePlaying;
byId("scrub").oninput = (event) => seek(event.target.valueAsNumber);
onkeydown = (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isForBrowser = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select");
  if (way && !isForBrowser && frames().length) seek(frameIndex + way);
};
onhashchange = followAddress;
followAddress();
