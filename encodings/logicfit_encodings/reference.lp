% Learning Boolean logic models, written straight from the definitions.
%
% Takes:  edge(U,S,V)       U may act on V with sign S, 1 or -1
%         declared(V,I,U,S) the gate number I that the network declares on V has that input
%         delay(D)          an input may have the delay D
%         length(N)         no gate has more than N inputs, but for declared ones
%         connected         only connected models count
%         readout(V)
%         stimulates(C,V), inhibits(C,V), activates(C,V)   what the cue C does to V
%         applied(E,C)      the condition E has the cue C
%         time(T)           the times, numbered from 0
%         weight(M,X,W)     X adds W to the sum M. The sums objective(P) are minimized
%         limit(M,N)        the sum M is at most N
%         variable(N), stands_for(N,X), clause(C), literal(C,L)   further clauses
%
% Gives:  gate(V,G)         the model has the gate G on V
%         on(E,T,V)         the model predicts 1 for V in E at the time T
%
% Ground `base`, then `condition(E)` for each condition E, then `score`.
% A gate is a list (U,S,D,Rest) of inputs in order of source, which ends in nil.
% X is gate(V,G), on(E,T,V), edge(U,S,V) or literal(L), and counts where it holds. Or it is
% input(U,S,D,V), and counts once for each gate that has that input.

#defined edge/3.       #defined declared/4.   #defined connected/0. #defined readout/1.
#defined stimulates/2. #defined inhibits/2.   #defined activates/2. #defined applied/2.
#defined weight/3.     #defined limit/2.      #defined variable/1.  #defined stands_for/2.
#defined clause/1.     #defined literal/2.

stimulus(V)    :- stimulates(_,V).
inhibited(E,V) :- applied(E,C), inhibits(C,V).
switched(E,V)  :- applied(E,C), stimulates(C,V).
switched(E,V)  :- applied(E,C), activates(C,V).

% Candidates. A self-loop with no delay would be a cycle.
input(U,S,D,V) :- edge(U,S,V), delay(D), (U,D) != (V,0), not stimulus(V).

% The strict order on sources keeps any from coming twice.
list(V,(U,S,D,nil),1)         :- input(U,S,D,V).
list(V,(U,S,D,(W,T,C,R)),N+1) :- input(U,S,D,V), list(V,(W,T,C,R),N), U < W, length(Max), N < Max.

% A declared gate is a candidate at any length, with any delays. `part` builds it from its end.
part(V,I,(U,S,D,nil),1)         :- declared(V,I,U,S), input(U,S,D,V).
part(V,I,(U,S,D,(W,T,C,R)),N+1) :- declared(V,I,U,S), input(U,S,D,V), part(V,I,(W,T,C,R),N), U < W,
                                   #count { X : declared(V,I,X,_), X > U } = N.
whole(V,G) :- part(V,I,G,N), #count { U,S : declared(V,I,U,S) } = N.

candidate(V,G) :- list(V,G,_).
candidate(V,G) :- whole(V,G).

suffix(V,G,G)  :- candidate(V,G).
suffix(V,G,R)  :- suffix(V,G,(_,_,_,R)).
has(V,G,U,S,D) :- suffix(V,G,(U,S,D,_)).

% A model is a set of candidates with no gate that another makes redundant, and with no cycle
% among the inputs that have no delay.
{ gate(V,G) } :- candidate(V,G).
reads(V,U,S,D) :- gate(V,G), has(V,G,U,S,D).
#edge (U,V) : reads(V,U,_,0).

% H is G less one input. Going down such steps saves comparing every pair of candidates.
step(V,(U,S,D,R),R)           :- list(V,(U,S,D,R),_), R != nil.
step(V,(U,S,D,R),(U,S,D,nil)) :- list(V,(U,S,D,R),2).
step(V,(U,S,D,R),(U,S,D,H))   :- list(V,(U,S,D,R),_), step(V,R,H).
has_inside(V,G) :- step(V,G,H), gate(V,H).
has_inside(V,G) :- step(V,G,H), has_inside(V,H).
has_inside(V,G) :- whole(V,G), gate(V,H), G != H, has(V,G,U,S,D) : has(V,H,U,S,D).
:- gate(V,G), has_inside(V,G).

% In a connected model, each node in use is reached from a cue and reaches a readout.
feeds(U,V) :- connected, reads(V,U,_,_).
reached(V) :- stimulus(V).
reached(V) :- activates(_,V).
reached(V) :- reached(U), feeds(U,V).
matters(V) :- readout(V).
matters(U) :- matters(V), feeds(U,V).
:- feeds(U,_), not reached(U).
:- feeds(_,V), not matters(V).

#program condition(e).

% Predictions. With no cycle at any one time, these rules have exactly one stable outcome.
on(e,T,V) :- switched(e,V), time(T), not inhibited(e,V).
on(e,T,V) :- gate(V,G), time(T), not inhibited(e,V),
             on(e,T,U) : has(V,G,U,1,0);
             not on(e,T,U) : has(V,G,U,-1,0);
             has_been_on(e,T-D,U) : has(V,G,U,1,D), D > 0;
             not has_been_on(e,T-D,U) : has(V,G,U,-1,D), D > 0.

% U was on at the time T or before it.
has_been_on(e,T,U) :- on(e,Before,U), time(T), Before <= T, delay(1).

#program score.

holds(gate(V,G))   :- gate(V,G).
holds(on(E,T,V))   :- on(E,T,V).
holds(edge(U,S,V)) :- reads(V,U,S,_).

% Further clauses. A variable that stands for nothing in the model is free.
{ holds(literal(N)) } :- variable(N), not stands_for(N,_).
holds(literal(N))     :- stands_for(N,X), holds(X).
holds(literal(-N))    :- variable(N), not holds(literal(N)).
:- clause(C), not holds(literal(L)) : literal(C,L).

% The tolerances, the greatest size and the user's demands are all limits on sums.
:- limit(M,N), #sum { W,X : weight(M,X,W), holds(X);
                      W,V,G,U : weight(M,input(U,S,D,V),W), gate(V,G), has(V,G,U,S,D) } > N.

% Error with any penalty first, then size.
#minimize { W@P,X : weight(objective(P),X,W), holds(X);
            W@P,V,G,U : weight(objective(P),input(U,S,D,V),W), gate(V,G), has(V,G,U,S,D) }.

#show gate/2.
