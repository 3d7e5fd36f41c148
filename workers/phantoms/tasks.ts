export { blurAcrossSlices, renderSlices } from './heart/render';
export { planHeart } from './heart/plan';
export { plantTrees } from './heart/plant';
export { renderPipe } from './angiograms/pipe';
export { renderAngiogram } from './angiograms/render';
