package io.verbena.platform.jit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a method that is seldom called, so that the compilers spend no time on it inside {@link Hot} ones. */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Cold {}
