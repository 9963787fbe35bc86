declare module 'three/addons/loaders/OBJLoader.js' {
  export class OBJLoader {
    parse(text: string): { children: { geometry: { attributes: { position: { count: number } } } }[] };
  }
}
