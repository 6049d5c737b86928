% Learning Boolean logic models, written straight from the definitions.
%
% Takes:  edge(U,S,V)       U may act on V with sign S, 1 or -1
%         stimulus(V), readout(V)
%         applied(E,V)      the stimulus V is present in E
%         inhibited(E,V)
%         residual(O,E,V,P,W)  observation O of V in E costs W where the prediction is P, 0 or 1
%         length(N)         no gate has more than N inputs, but for declared ones
%         declared(V,G)     the network declares the gate G on V
%         connected         only connected models count
%         max_error(N), max_size(N)
%
% Gives:  gate(V,G)         the model has the gate G on V
%         on(E,V)           the model predicts 1 for V in E
%
% Ground `base`, then `condition(E)` for each condition E, then `score`.
% A gate is a list (U,S,Rest) of inputs in order of source, which ends in nil.

#defined edge/3.      #defined stimulus/1.  #defined readout/1.  #defined applied/2.
#defined inhibited/2. #defined residual/5.  #defined declared/2. #defined connected/0.
#defined max_error/1. #defined max_size/1. 

% Candidates. The strict order on sources keeps any from coming twice.
input(U,S,V) :- edge(U,S,V), U != V, not stimulus(V).
list(V,(U,S,nil),1)         :- input(U,S,V).
list(V,(U,S,(W,T,R)),N+1)   :- input(U,S,V), list(V,(W,T,R),N), U < W, length(Max), N < Max.

suffix(V,G,G) :- list(V,G,_).
suffix(V,G,G) :- declared(V,G).
suffix(V,G,R) :- suffix(V,G,(_,_,R)).
has(V,G,U,S)  :- suffix(V,G,(U,S,_)).

unusable(V,G)  :- declared(V,G), has(V,G,U,S), not input(U,S,V).
unusable(V,G)  :- declared(V,G), has(V,G,U,1), has(V,G,U,-1).
candidate(V,G) :- list(V,G,_).
candidate(V,G) :- declared(V,G), not unusable(V,G).

% A model is a set of candidates with no cycle, and no gate that another makes redundant.
{ gate(V,G) } :- candidate(V,G).
uses(V,U) :- gate(V,G), has(V,G,U,_).
#edge (U,V) : uses(V,U).

% H is G less one input. Going down such steps saves comparing every pair of candidates.
step(V,(U,S,R),R)           :- list(V,(U,S,R),_), R != nil.
step(V,(U,S,R),(U,S,nil))   :- list(V,(U,S,R),2).
step(V,(U,S,R),(U,S,H))     :- list(V,(U,S,R),_), step(V,R,H).
has_inside(V,G) :- step(V,G,H), gate(V,H).
has_inside(V,G) :- step(V,G,H), has_inside(V,H).
has_inside(V,G) :- declared(V,G), gate(V,H), G != H, has(V,G,U,S) : has(V,H,U,S).
:- gate(V,G), has_inside(V,G).

driven(V) :- gate(V,_).
:- connected, uses(_,U), not stimulus(U), not driven(U).
:- connected, driven(V), not readout(V), not uses(_,V).

#program condition(e).

% Predictions. With no cycle in the model, these rules have exactly one stable outcome.
on(e,V) :- applied(e,V), not inhibited(e,V).
on(e,V) :- gate(V,G), not inhibited(e,V),
           on(e,U) : has(V,G,U,1);
           not on(e,U) : has(V,G,U,-1).

#program score.

% Error first, then size.
#minimize { W@2,O,1 : residual(O,E,V,1,W), on(E,V);
            W@2,O,0 : residual(O,E,V,0,W), not on(E,V);
            1@1,V,G,U : gate(V,G), has(V,G,U,_) }.

:- max_error(N), #sum { W,O,1 : residual(O,E,V,1,W), on(E,V);
                        W,O,0 : residual(O,E,V,0,W), not on(E,V) } > N.
:- max_size(N), #count { V,G,U : gate(V,G), has(V,G,U,_) } > N.

#show gate/2.
