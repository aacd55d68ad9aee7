// Package family starts a program apart from our terminal, and stops it together with its children.
package family
