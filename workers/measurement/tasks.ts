export { readArteries } from './read-arteries';
