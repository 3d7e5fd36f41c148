import { desktop } from '../session/desktop';
import { engine } from '../session/engine';
import { attempt, notify } from '../session/notices';
import { useViews } from './view-state';

/** A view's canvases with its letters and corner texts, none of which tell of the patient. */
function pictureOf(view: Element): Promise<Blob> {
  const canvases = [...view.querySelectorAll('canvas')];
  const bounds = view.getBoundingClientRect();
  const picture = new OffscreenCanvas(canvases[0].width, canvases[0].height);
  const context = picture.getContext('2d') as OffscreenCanvasRenderingContext2D;
  for (const canvas of canvases) context.drawImage(canvas, 0, 0);
  context.scale(picture.width / bounds.width, picture.height / bounds.height);
  for (const text of view.querySelectorAll('.view-text')) {
    const { left, top, height } = text.getBoundingClientRect();
    const { color, fontWeight, fontSize, fontFamily } = getComputedStyle(text);
    Object.assign(context, {
      font: `${fontWeight} ${fontSize} ${fontFamily}`,
      fillStyle: color,
      textBaseline: 'middle',
    });
    Object.assign(context, { shadowColor: 'black', shadowBlur: 2 });
    context.fillText(text.textContent, left - bounds.left, top - bounds.top + height / 2);
  }
  return picture.convertToBlob({ type: 'image/png' });
}

/** Saves the view that was last used, or the first that shows if that one is out of the layout. */
export async function savePicture(): Promise<void> {
  const shown = [...document.querySelectorAll('.view[id]:not([hidden])')];
  const view = shown.find(({ id }) => id === `view-${useViews.getState().activeId}`) ?? shown[0];
  await attempt(async () => {
    const png = new Uint8Array(await (await pictureOf(view)).arrayBuffer());
    const filters = [{ name: 'PNG image', extensions: ['png'] }];
    const file = await desktop.chooseFileToSave({ title: 'Save the view', filters, defaultName: `${view.id}.png` });
    if (!file) return;
    await engine.savePicture({ file, png });
    notify({ kind: 'info', message: `Saved ${file.name}.` });
  });
}
