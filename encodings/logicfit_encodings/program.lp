% The meaning of a logicfit Program. A literal L is a variable V or its negation -V.
%
% Takes:  free(V)         V is a variable with no definition
%         and(V), or(V)   V is the AND, or the OR, of its operands
%         operand(V,L)
%         clause(C)       some literal of C must hold
%         literal(C,L)
%         arc(L,A,B)      where L holds there is an arc from A to B
%         support(L)      L holds only where one of its reasons does, and not only through itself
%         reason(L,G,C)   the literals G and C together explain L. A cause C of 0 always holds
%         bound(S,N)      the sum S is at most N
%         objective(S,P)  the sum S is minimized, sooner for a greater priority P
%         term(S,W,L)     where L holds, the weight W counts towards S
%         shown(V)        solutions that agree on all such V count as one (run with --project)
%
% Gives:  holds(L)

#defined free/1.    #defined and/1.     #defined or/1.     #defined operand/2.
#defined clause/1.  #defined literal/2. #defined arc/3.    #defined bound/2.
#defined support/1. #defined reason/3.
#defined term/3.    #defined shown/1.   #defined objective/2.

variable(V) :- free(V).
variable(V) :- and(V).
variable(V) :- or(V).

% Definitions refer to lower variables only, so none can support itself.
{ holds(V) } :- free(V).
holds(V)  :- and(V), holds(L) : operand(V,L).
holds(V)  :- or(V), operand(V,L), holds(L).
holds(-V) :- variable(V), not holds(V).

:- clause(C), not holds(L) : literal(C,L).

% Supports remove no solution. As positive rules, they let the solver reject a loop of literals
% that only explain each other without first finding a cycle of arcs.
founded(0).
founded(C) :- reason(_,_,C), holds(C), not support(C).
founded(L) :- reason(L,G,C), holds(L), holds(G), founded(C).
:- support(L), holds(L), not founded(L).

#edge (A,B) : arc(L,A,B), holds(L).

% The literal is part of each tuple, since equal tuples would count once.
:- bound(S,N), #sum { W,L : term(S,W,L), holds(L) } > N.
#minimize { W@P,S,L : objective(S,P), term(S,W,L), holds(L) }.

#project holds(V) : shown(V).
#show.
