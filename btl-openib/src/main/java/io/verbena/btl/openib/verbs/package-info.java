/** What the transport needs of RDMA hardware, with nothing native in it, so that a fake can stand in. */
@NullMarked
package io.verbena.btl.openib.verbs;

import org.jspecify.annotations.NullMarked;
